/* Reading a JSON value whose start is known, and following a path from there member by member. */
#ifndef PFCLI_FORMATS_JSON_VALUES_TEMPLATE_H
#define PFCLI_FORMATS_JSON_VALUES_TEMPLATE_H

#include <assert.h>

#include "formats/json/plan.h"
#include "formats/json_extent_template.h"
#include "formats/json_string.h"

/* An object that some wanted paths lead through. */
struct json_level {
    uint64_t paths;
    size_t matched; /* bytes of each of them */
};

struct json_walk {
    const uint8_t *text;
    const struct json_stage *stage;
    struct arena *arena;
    struct text *values;
    struct span record;
    uint64_t missing; /* a bit for each path */
    uint64_t unset;   /* of the missing paths, those that have null or an empty array */
    uint64_t lists;   /* and those that have an array of several values */
    uint32_t array;   /* where the stage's array starts, or 0 */
    bool has_escapes; /* so far */
    uint32_t level_count;
    struct json_level *levels;
};

static ALWAYS_INLINE uint32_t json_skip_space(const uint8_t *text, uint32_t at, uint32_t end)
{
    while (UNLIKELY(text[at] <= ' ') && at < end && (is_blank(text[at]) || is_line_end(text[at])))
        at++;
    return at;
}

/* Leaves the string in the arena's free room if it has escapes. */
static ALWAYS_INLINE bool json_decode(const struct json_walk *walk, struct span content,
                                      struct text *string)
{
    const uint8_t *text = walk->text;
    *string = span_text(text, content);
    if (!UNLIKELY(find_byte(text, content.start, content.end, '\\') < content.end))
        return true;
    /* The copy keeps the string's address from escaping, so that it can stay in registers. */
    struct text copy = *string;
    const bool is_valid = json_string_unescape(&copy, arena_reserve(walk->arena, copy.size));
    *string = copy;
    return is_valid;
}

static ALWAYS_INLINE bool json_take_string(const struct json_walk *walk, struct span content,
                                           struct text *value)
{
    const uint32_t end = walk->record.end;
    /* With a colon after it, the walk would take the value for a key. */
    if (content.end == end ||
        walk->text[json_skip_space(walk->text, content.end + 1, end)] == ':' ||
        !json_decode(walk, content, value))
        return false;
    if (value->data != walk->text + content.start)
        arena_keep(walk->arena, value->size);
    *value = text_trim(*value);
    return true;
}

static ALWAYS_INLINE bool json_read_string(const struct json_walk *walk, uint32_t at,
                                           struct text *value)
{
    const uint32_t end = find_unescaped_quote(walk->text, at + 1, walk->record.end);
    return json_take_string(walk, (struct span){at + 1, end}, value);
}

/* Leaves the value absent for null. A number that nothing follows may have lost digits. */
static ALWAYS_INLINE bool json_read_bare(const struct json_walk *walk, uint32_t at, uint8_t closer,
                                         struct text *value)
{
    const uint8_t *text = walk->text;
    const uint32_t end = find_either(text, at, walk->record.end, ',', closer);
    struct text word = span_text(text, (struct span){at, end});
    while (word.size &&
           (is_blank(word.data[word.size - 1]) || is_line_end(word.data[word.size - 1])))
        word.size--;
    if (end == walk->record.end || word.size == 0)
        return false;
    bool is_number = is_digit(word.data[word.size - 1]);
    /* Only what follows the leading digits needs a closer look. */
    for (size_t i = mask_first(~block_between(block_load(word.data), '0', '9'));
         is_number && i < word.size; i++)
        is_number = is_digit(word.data[i]) || is_among(word.data[i], "-+.eE");
    /* One branch serves both words, because which of them comes cannot be predicted. */
    const bool is_true = word.size == strlen("true");
    const uint64_t truth =
        is_true ? load_le64((const uint8_t[8]){"true"}) : load_le64((const uint8_t[8]){"false"});
    const bool starts_right = (load_le64(word.data) & mask_below(8 * word.size)) == truth;
    if (is_number || ((word.size + is_true == strlen("false")) & starts_right))
        *value = word;
    return value->data || text_equal(word, text_of("null"));
}

/* An array with one member stands for that member, since many servers log each header so. */
static ALWAYS_INLINE bool json_read_value(struct json_walk *walk, uint32_t at, uint32_t path,
                                          uint8_t closer)
{
    const uint8_t *text = walk->text;
    const uint32_t end = walk->record.end;
    const uint64_t bit = UINT64_C(1) << path;
    struct text *value = &walk->values[path];
    *value = (struct text){0};
    if (text[at] == '[') {
        if (bit & walk->stage->array) {
            walk->array = at;
            walk->missing &= ~bit;
            return true;
        }
        closer = ']';
        at = json_skip_space(text, at + 1, end);
        const uint32_t after = json_skip_value(text, at, end);
        if (after == end || text[after] == '}')
            return false;
        walk->lists |= text[after] == ',' ? bit : 0;
        if (after == at || text[after] == ',') {
            walk->unset |= bit;
            return true;
        }
    }
    if (text[at] == '{' || text[at] == '[')
        return true;
    if (!(text[at] == '"' ? json_read_string(walk, at, value)
                          : json_read_bare(walk, at, closer, value)))
        return false;
    if (value->data)
        walk->missing &= ~bit;
    else
        walk->unset |= bit;
    return true;
}

/* Keys are short, and a call to memcmp() would cost the walk its vector registers. */
static ALWAYS_INLINE bool json_starts_with(struct text path, struct text key)
{
    size_t same = 0;
    while (same < key.size && path.data[same] == key.data[same])
        same++;
    return same == key.size;
}

/* Whether the path goes on with this key, after its first `matched` bytes. */
static ALWAYS_INLINE bool json_path_has(struct text path, size_t matched, struct text key)
{
    assert(matched <= path.size);
    const struct text rest = text_after(path, matched);
    return (rest.size == key.size || (rest.size > key.size && rest.data[key.size] == '.')) &&
           json_starts_with(rest, key);
}

/* Reads the key of the member at *at, and moves to its value. */
static bool json_read_key(const struct json_walk *walk, uint32_t *at, struct text *key)
{
    const uint32_t end = walk->record.end;
    if (walk->text[*at] != '"')
        return false;
    const struct span content = {*at + 1, find_unescaped_quote(walk->text, *at + 1, end)};
    const uint32_t colon =
        content.end < end ? json_skip_space(walk->text, content.end + 1, end) : end;
    if (colon == end || walk->text[colon] != ':')
        return false;
    *at = json_skip_space(walk->text, colon + 1, end);
    return *at < end && json_decode(walk, content, key);
}

/* An array's index has no leading zeros. */
static ALWAYS_INLINE bool json_is_index(struct text key, size_t *index)
{
    return key.size <= JSON_INDEX_DIGITS_MAX && text_is_number(key, index) &&
           (key.size == 1 || key.data[0] != '0');
}

static bool json_descend(struct json_walk *walk, uint32_t at, uint32_t path, size_t matched);

/* Takes the member at `at`, to which the first `matched` bytes of the path lead. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool json_follow(struct json_walk *walk, uint32_t at, uint32_t path, size_t matched,
                        uint8_t closer)
{
    if (matched == walk->stage->paths[path].size)
        return json_read_value(walk, at, path, closer);
    return (walk->text[at] != '[' && walk->text[at] != '{') ||
           json_descend(walk, at, path, matched + 1);
}

/* Follows the rest of one path from the array or object at `at`, member by member. Each call takes
   a key of the path, which bounds the depth. Returns false if the record is malformed. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool json_descend(struct json_walk *walk, uint32_t at, uint32_t path, size_t matched)
{
    const uint8_t *text = walk->text;
    const uint32_t end = walk->record.end;
    const struct text name = walk->stage->paths[path];
    const uint8_t closer = text[at] == '[' ? ']' : '}';
    struct text rest = text_after(name, matched);
    struct text key;
    text_split(&rest, '.', &key);
    size_t wanted = 0;
    if (closer == ']' && !json_is_index(key, &wanted))
        return true;
    for (size_t index = 0;; index++) {
        at = json_skip_space(text, at + 1, end);
        if (at == end || text[at] == closer)
            return at < end;
        if (closer == '}' && !json_read_key(walk, &at, &key))
            return false;
        if (closer == ']' ? index == wanted : json_path_has(name, matched, key)) {
            if (!json_follow(walk, at, path, matched + key.size, closer))
                return false;
            if (closer == ']' || !(walk->missing >> path & 1))
                return true;
        }
        at = json_skip_value(text, at, end);
        if (at == end || text[at] != ',')
            return at < end;
    }
}

/* The copy keeps the walk's address from escaping, so that the walk can stay in registers. */
static ALWAYS_INLINE bool json_enter_array(struct json_walk *walk, uint32_t at,
                                           struct json_level level)
{
    struct json_walk copy = *walk;
    for (uint64_t paths = level.paths; paths; paths = mask_without_first(paths))
        if (!json_descend(&copy, at, mask_first(paths), level.matched))
            return false;
    *walk = copy;
    return true;
}

#endif
