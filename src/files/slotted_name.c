#include <config.h>

#include "files/slotted_name.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "files/path.h"
#include "hash/murmur.h"

enum {
    COLUMN_MAX = 200,
    HASH_SUFFIX_SIZE = sizeof "~0123456789abcdef" - 1,
};

/* Bytes beyond ASCII count as letters. */
static bool fits_name(uint8_t byte, bool is_first)
{
    return is_alpha(byte) || byte == '_' || byte >= 0x80 ||
           (!is_first && (is_digit(byte) || is_among(byte, ".:-")));
}

bool slotted_name_next(struct text *rest, struct slotted_name_piece *piece)
{
    struct text tail = *rest;
    for (struct text plain; text_split(&tail, '{', &plain);) {
        size_t size = 0;
        while (size < tail.size && fits_name(tail.data[size], size == 0))
            size++;
        if (size < tail.size && tail.data[size] == '}') {
            *piece = (struct slotted_name_piece){{rest->data, rest->size - tail.size - 1},
                                                 {tail.data, size}};
            *rest = text_after(tail, size + 1);
            return true;
        }
    }
    return false;
}

size_t slotted_name_slots(const char *slotted)
{
    size_t count = 0;
    struct text rest = text_of(slotted);
    for (struct slotted_name_piece piece; slotted_name_next(&rest, &piece);)
        count++;
    return count;
}

const struct schema *slotted_name_schema(const char *slotted)
{
    const struct schema *schema = NULL;
    struct text rest = text_of(slotted);
    for (struct slotted_name_piece piece; slotted_name_next(&rest, &piece);)
        schema = schema_concat(schema, schema_make(&(struct schema_column){.name = piece.name}, 1));
    return schema;
}

bool slotted_name_check(const char *slotted, struct error *error)
{
    struct text rest = text_of(slotted);
    struct slotted_name_piece piece;
    slotted_name_next(&rest, &piece);
    while (slotted_name_next(&rest, &piece))
        if (!text_has_any(piece.before, "/~"))
            return error_file(error, slotted,
                              "put / or ~ between one {} and the next, so that keys stay apart");
    return !path_names_folder(slotted) ||
           error_file(error, slotted, "this names folders; end it with a file name");
}

static bool is_safe(uint8_t byte, bool is_first)
{
    return is_alnum(byte) || is_among(byte, is_first ? "_,:=@+" : "_,:=@+.-");
}

/* Spells other bytes as %HH. A column over the limit is cut, and ends in ~ and its hash. */
static void append_column(struct buffer *name, struct text raw, size_t limit)
{
    assert(limit > HASH_SUFFIX_SIZE);
    const size_t start = name->size;
    char spelled[HASH_SUFFIX_SIZE + 1];
    for (size_t i = 0; i < raw.size && name->size - start <= limit; i++) {
        if (is_safe(raw.data[i], i == 0)) {
            buffer_push(name, raw.data[i]);
        } else {
            snprintf(spelled, sizeof spelled, "%%%02X", raw.data[i]);
            buffer_append(name, text_of(spelled));
        }
    }
    if (name->size - start > limit) {
        name->size = start + limit - HASH_SUFFIX_SIZE;
        snprintf(spelled, sizeof spelled, "~%016" PRIx64, murmur_hash(raw));
        buffer_append(name, text_of(spelled));
    }
}

static void expand(struct buffer *name, const char *slotted, struct text key, size_t limit)
{
    struct buffer raw = {0};
    struct text rest = text_of(slotted);
    for (struct slotted_name_piece piece; slotted_name_next(&rest, &piece);) {
        struct text column;
        text_split(&key, '\t', &column);
        raw.size = 0;
        escape_decode_append(&raw, column);
        buffer_append(name, piece.before);
        append_column(name, buffer_text(&raw), limit);
    }
    buffer_append(name, rest);
    buffer_free(&raw);
}

static bool fits_file_system(struct text name)
{
    for (struct text part; name.size;) {
        text_split(&name, '/', &part);
        if (part.size > PATH_PART_MAX)
            return false;
    }
    return true;
}

char *slotted_name_expand(const char *slotted, struct text key)
{
    /* Long columns that share a file name are cut further, or one stranger's key could make every
       save fail. */
    struct buffer name = {0};
    size_t limit = COLUMN_MAX;
    do {
        name.size = 0;
        expand(&name, slotted, key, limit);
        limit /= 2;
    } while (limit > HASH_SUFFIX_SIZE && !fits_file_system(buffer_text(&name)));
    return buffer_string(&name);
}

/* Whether append_column() could have cut a column to this. */
static bool is_cut(struct text spelled)
{
    size_t limit = COLUMN_MAX;
    while (limit > spelled.size)
        limit /= 2;
    if (limit != spelled.size || limit <= HASH_SUFFIX_SIZE)
        return false;
    const size_t mark = limit - HASH_SUFFIX_SIZE;
    for (size_t i = mark + 1; i < limit; i++)
        if (hex_value(spelled.data[i]) < 0)
            return false;
    return memchr(spelled.data, '~', limit) == spelled.data + mark;
}

/* Appends the decoded column to the key. Returns false if append_column() spells none so. */
static bool read_column(struct text spelled, struct buffer *key)
{
    struct buffer raw = {0};
    struct buffer again = {0};
    escape_decode_percent(&raw, spelled);
    append_column(&again, buffer_text(&raw), COLUMN_MAX);
    const bool is_column = text_equal(buffer_text(&again), spelled) || is_cut(spelled);
    if (key->size)
        buffer_push(key, '\t');
    escape_append(key, buffer_text(&raw));
    buffer_free(&again);
    buffer_free(&raw);
    return is_column;
}

/* Each call takes one slot from the pattern. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool match_slots(struct text pattern, struct text name, struct buffer *key)
{
    struct slotted_name_piece piece;
    if (!slotted_name_next(&pattern, &piece))
        return text_equal(pattern, name);
    if (!text_equal(piece.before, text_first(name, piece.before.size)))
        return false;
    name = text_after(name, piece.before.size);
    const size_t key_size = key->size;
    for (size_t size = min_size(name.size, COLUMN_MAX); size > 0; size--) {
        const struct text rest = text_after(name, size);
        if (pattern.size ? !rest.size || rest.data[0] != pattern.data[0] : rest.size)
            continue;
        key->size = key_size;
        if (read_column((struct text){name.data, size}, key) && match_slots(pattern, rest, key))
            return true;
    }
    return false;
}

static bool has_slot(struct text part)
{
    struct slotted_name_piece piece;
    return slotted_name_next(&part, &piece);
}

/* A slotted name such as .{} would also match the drafts and claims of a save. */
static bool match_stored(struct text part, const char *entry, struct buffer *key)
{
    return !(entry[0] == '.' && strstr(entry, ".pfcli-")) && match_slots(part, text_of(entry), key);
}

bool slotted_name_find(const char *slotted, struct arena *texts, struct walk_file **files,
                       size_t *count, struct error *error)
{
    static const struct walk_rule rule = {has_slot, match_stored};
    *files = NULL;
    *count = 0;
    if (!slotted_name_check(slotted, error))
        return false;
    *files = walk_find(slotted, &rule, texts, count);
    for (size_t i = 0; i < *count; i++)
        if (!walk_check(&(*files)[i], error))
            return false;
    return true;
}

size_t slotted_name_folder_size(const char *slotted)
{
    struct text rest = text_of(slotted);
    struct slotted_name_piece piece = {0};
    slotted_name_next(&rest, &piece);
    const uint8_t *slash = text_find_last(piece.before, '/');
    return slash ? (size_t)(slash - piece.before.data) + 1 : 0;
}

char *slotted_name_absolute(const char *slotted)
{
    const size_t folder_size = slotted_name_folder_size(slotted);
    struct buffer name = {0};
    buffer_append(&name, (struct text){(const uint8_t *)slotted, folder_size});
    buffer_push(&name, '.');
    char *folder = realpath(buffer_string(&name), NULL);
    if (!folder) {
        buffer_free(&name);
        return NULL;
    }
    name.size = 0;
    buffer_append(&name, text_of(folder));
    free(folder);
    buffer_push(&name, '/');
    struct text rest = text_of(slotted + folder_size);
    for (struct slotted_name_piece piece; slotted_name_next(&rest, &piece);) {
        buffer_append(&name, piece.before);
        buffer_append(&name, text_of("{}"));
    }
    buffer_append(&name, rest);
    return buffer_string(&name);
}
