#include <config.h>

#include "files/key_names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "files/path.h"
#include "hash/murmur.h"

enum {
    SLOT_SIZE = sizeof TEMPLATE_SLOT - 1,
    COLUMN_MAX = 200,
    HASH_SUFFIX_SIZE = sizeof "~0123456789abcdef" - 1,
};

size_t template_slots(const char *template)
{
    size_t count = 0;
    for (const char *at = template; (at = strstr(at, TEMPLATE_SLOT)); at += SLOT_SIZE)
        count++;
    return count;
}

bool template_check(const char *template, struct error *error)
{
    const char *slot = strstr(template, TEMPLATE_SLOT);
    for (const char *next; slot && (next = strstr(slot + SLOT_SIZE, TEMPLATE_SLOT)); slot = next)
        if (slot + strcspn(slot, "/~") > next)
            return error_file(error, template,
                              "put / or ~ between one {} and the next, so that keys stay apart");
    return !path_names_folder(template) ||
           error_file(error, template, "this names folders; end it with a file name");
}

static bool is_safe(uint8_t byte, bool first)
{
    const uint8_t lower = to_lower(byte);
    if (byte == '.' || byte == '-')
        return !first;
    return is_digit(byte) || (lower >= 'a' && lower <= 'z') || (byte && strchr("_,:=@+", byte));
}

static void append_column(struct buffer *name, struct text raw, size_t limit)
{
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

static void expand(struct buffer *name, const char *template, struct text key, size_t limit)
{
    struct buffer raw = {0};
    for (const char *slot; (slot = strstr(template, TEMPLATE_SLOT)); template = slot + SLOT_SIZE) {
        struct text column;
        text_split(&key, '\t', &column);
        raw.size = 0;
        unescape_append(&raw, column);
        buffer_append(name, (struct text){(const uint8_t *)template, (size_t)(slot - template)});
        append_column(name, buffer_text(&raw), limit);
    }
    buffer_append(name, text_of(template));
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

char *template_expand(const char *template, struct text key)
{
    /* Long columns that share a file name are cut further, or one stranger's key could make every
       save fail. */
    struct buffer name = {0};
    size_t limit = COLUMN_MAX;
    do {
        name.size = 0;
        expand(&name, template, key, limit);
        limit /= 2;
    } while (limit > HASH_SUFFIX_SIZE && !fits_file_system(buffer_text(&name)));
    return buffer_string(&name);
}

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

/* Appends the column that is spelled so, if any is. */
static bool read_column(struct text spelled, struct buffer *key)
{
    uint8_t raw[COLUMN_MAX];
    size_t size = 0;
    for (size_t i = 0; i < spelled.size; i++) {
        const bool has_pair = spelled.data[i] == '%' && i + 2 < spelled.size;
        const int high = has_pair ? hex_value(spelled.data[i + 1]) : -1;
        const int low = high >= 0 ? hex_value(spelled.data[i + 2]) : -1;
        raw[size++] = low >= 0 ? (uint8_t)(high * 16 + low) : spelled.data[i];
        i += low >= 0 ? 2 : 0;
    }
    struct buffer again = {0};
    append_column(&again, (struct text){raw, size}, COLUMN_MAX);
    const bool is_column = text_equal(buffer_text(&again), spelled) || is_cut(spelled);
    buffer_free(&again);
    if (key->size)
        buffer_push(key, '\t');
    escape_append(key, (struct text){raw, size});
    return is_column;
}

static bool starts_with_slot(struct text pattern)
{
    return pattern.size >= SLOT_SIZE && memcmp(pattern.data, TEMPLATE_SLOT, SLOT_SIZE) == 0;
}

/* Each call takes one {} from the pattern. */
/* NOLINTNEXTLINE(misc-no-recursion) */
bool template_match(struct text pattern, struct text name, struct buffer *key)
{
    while (!starts_with_slot(pattern)) {
        if (pattern.size == 0 || name.size == 0 || pattern.data[0] != name.data[0])
            return pattern.size == 0 && name.size == 0;
        pattern = text_after(pattern, 1);
        name = text_after(name, 1);
    }
    pattern = text_after(pattern, SLOT_SIZE);
    const size_t key_size = key->size;
    for (size_t size = min_size(name.size, COLUMN_MAX); size > 0; size--) {
        const struct text rest = text_after(name, size);
        if (pattern.size ? !rest.size || rest.data[0] != pattern.data[0] : rest.size)
            continue;
        key->size = key_size;
        if (read_column((struct text){name.data, size}, key) && template_match(pattern, rest, key))
            return true;
    }
    return false;
}

size_t template_folder_size(const char *template)
{
    size_t size = (size_t)(strstr(template, TEMPLATE_SLOT) - template);
    while (size && template[size - 1] != '/')
        size--;
    return size;
}

char *template_absolute(const char *template)
{
    const size_t folder_size = template_folder_size(template);
    struct buffer name = {0};
    buffer_append(&name, (struct text){(const uint8_t *)template, folder_size});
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
    buffer_append(&name, text_of(template + folder_size));
    buffer_push(&name, '\0');
    return (char *)name.data;
}
