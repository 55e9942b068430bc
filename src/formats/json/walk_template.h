/* The values at some paths in a JSON object.

   The walk over a line's blocks stops only at the end of a string that may be a wanted key, and at
   closing brackets while a path is half matched. What is skipped is checked for balance alone. */
#ifndef PFCLI_FORMATS_JSON_WALK_TEMPLATE_H
#define PFCLI_FORMATS_JSON_WALK_TEMPLATE_H

#include <assert.h>

#include "formats/json/extent_template.h"
#include "formats/json/plan.h"
#include "formats/json/unescape.h"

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
        is_number = is_digit(word.data[i]) || (word.data[i] && strchr("-+.eE", word.data[i]));
    /* One branch serves both words, because which of them comes cannot be predicted. */
    const bool is_true = word.size == strlen("true");
    const uint64_t truth =
        is_true ? load_le64((const uint8_t[8]){"true"}) : load_le64((const uint8_t[8]){"false"});
    const bool starts_right = (load_le64(word.data) & mask_below(8 * word.size)) == truth;
    if (is_number || ((word.size + is_true == strlen("false")) & starts_right))
        *value = word;
    return value->data || text_equal(word, text_of("null"));
}

/* Where the value that starts at `at` is followed by a comma or a closing bracket, or `end`. */
static uint32_t json_skip_value(const uint8_t *text, uint32_t at, uint32_t end)
{
    for (uint32_t depth = 0; at < end; at++) {
        const uint8_t byte = text[at];
        if (byte == '"')
            at = find_unescaped_quote(text, at + 1, end);
        else if (byte == '[' || byte == '{')
            depth++;
        else if (depth == 0 && (byte == ',' || byte == ']' || byte == '}'))
            return at;
        else if (byte == ']' || byte == '}')
            depth--;
    }
    return end;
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

/* An index is spelled without leading zeros. Returns UINT64_MAX for any other key. */
static uint64_t json_index_of(struct text key)
{
    if (key.size == 0 || key.size > 9 || (key.size > 1 && key.data[0] == '0'))
        return UINT64_MAX;
    uint64_t index = 0;
    for (size_t i = 0; i < key.size; i++) {
        if (!is_digit(key.data[i]))
            return UINT64_MAX;
        index = index * 10 + (key.data[i] - '0');
    }
    return index;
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
    const uint64_t wanted = json_index_of(key);
    if (closer == ']' && wanted == UINT64_MAX)
        return true;
    for (uint64_t index = 0;; index++) {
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

/* Takes a string that stands directly in the innermost level. Returns false if it is malformed. */
static ALWAYS_INLINE bool json_visit_string(struct json_walk *walk, struct span content)
{
    const uint8_t *text = walk->text;
    const uint32_t end = walk->record.end;
    const uint32_t colon = json_skip_space(text, content.end + 1, end);
    if (colon == end || text[colon] != ':')
        return true;
    const uint32_t value = json_skip_space(text, colon + 1, end);
    struct text key = span_text(text, content);
    if (value == end || (walk->has_escapes && !json_decode(walk, content, &key)))
        return false;

    assert(walk->level_count > 0);
    const struct json_level level = walk->levels[walk->level_count - 1];
    struct json_level inner = {0, level.matched + key.size + 1};
    uint64_t ended = 0;
    for (uint64_t paths = level.paths & walk->missing; paths; paths = mask_without_first(paths)) {
        const uint32_t path = mask_first(paths);
        const struct text name = walk->stage->paths[path];
        if (!json_path_has(name, level.matched, key))
            continue;
        if (level.matched + key.size == name.size)
            ended |= UINT64_C(1) << path;
        else
            inner.paths |= UINT64_C(1) << path;
    }
    if (inner.paths && text[value] == '{')
        walk->levels[walk->level_count++] = inner;
    else if (UNLIKELY(inner.paths && text[value] == '[') && !json_enter_array(walk, value, inner))
        return false;
    for (; ended; ended = mask_without_first(ended))
        if (!json_read_value(walk, value, mask_first(ended), '}'))
            return false;
    return true;
}

/* The bytes that may end a wanted key. */
static ALWAYS_INLINE uint64_t json_key_endings(const struct json_walk *walk, block loaded)
{
    const struct json_stage *stage = walk->stage;
    if (walk->has_escapes || stage->ending_count == 0)
        return UINT64_MAX;
    const uint64_t found = block_either(loaded, stage->endings[0], stage->endings[1]);
    return stage->ending_count <= 2
               ? found
               : found | block_either(loaded, stage->endings[2], stage->endings[3]);
}

static ALWAYS_INLINE uint32_t json_last_quote(uint64_t quotes, uint32_t base, uint32_t earlier)
{
    return quotes ? base + mask_last(quotes) : earlier;
}

/* The strings and brackets of a block, and what precedes it. */
struct json_block {
    uint32_t base;
    uint64_t quotes;
    uint64_t key_ends;
    uint64_t openers;
    uint64_t closers;
    uint32_t earlier_quote;
    uint32_t earlier_depth;
};

static ALWAYS_INLINE uint32_t json_depth(const struct json_block *seen, uint64_t passed)
{
    return seen->earlier_depth + mask_count(seen->openers & passed) -
           mask_count(seen->closers & passed);
}

static ALWAYS_INLINE bool json_visit_block(struct json_walk *walk, const struct json_block *seen)
{
    for (uint64_t ahead = UINT64_MAX; walk->missing;) {
        const uint64_t stops =
            (seen->key_ends | (walk->level_count > 1 ? seen->closers : 0)) & ahead;
        if (!stops)
            break;
        const uint32_t offset = mask_first(stops);
        const uint64_t before = (stops - 1) & ~stops;
        ahead = ~before << 1;
        if (json_depth(seen, before) != walk->level_count)
            continue;
        if (seen->closers >> offset & 1) {
            walk->level_count -= walk->level_count > 1;
            continue;
        }
        const uint32_t opening =
            json_last_quote(seen->quotes & before, seen->base, seen->earlier_quote);
        if (!json_visit_string(walk, (struct span){opening + 1, seen->base + offset}))
            return false;
    }
    return true;
}

static ALWAYS_INLINE bool json_walk_blocks(struct json_walk *walk)
{
    const uint32_t end = walk->record.end;
    struct json_block seen = {.base = walk->record.start};
    uint64_t in_string = 0;
    uint64_t escape_carry = 0;
    uint64_t ending_carry = 0;
    for (; seen.base < end && walk->missing; seen.base += BLOCK_SIZE) {
        const block loaded = block_load(walk->text + seen.base);
        const uint64_t in_line = mask_below(end - seen.base);
        const uint64_t backslashes = block_equal(loaded, '\\') & in_line;
        seen.quotes = block_equal(loaded, '"');
        if (backslashes | escape_carry) {
            walk->has_escapes = true;
            seen.quotes &= ~json_escaped(backslashes, &escape_carry);
        }
        const uint64_t strings = mask_between_quotes(seen.quotes) ^ in_string;
        const uint64_t outside = in_line & ~strings;
        in_string = mask_spread_last(strings);
        seen.openers = outside & block_either(loaded, '{', '[');
        seen.closers = outside & block_either(loaded, '}', ']');
        seen.key_ends =
            outside & seen.quotes & mask_next_byte(json_key_endings(walk, loaded), &ending_carry);
        if (!json_visit_block(walk, &seen))
            return false;
        seen.earlier_quote = json_last_quote(seen.quotes, seen.base, seen.earlier_quote);
        seen.earlier_depth = json_depth(&seen, UINT64_MAX);
    }
    return !walk->missing || seen.earlier_depth == 0;
}

/* Sets the values that the walk did not find. Returns the paths that it met, if only with null. */
static ALWAYS_INLINE uint64_t json_finish_walk(const struct json_walk *walk)
{
    for (uint64_t paths = walk->missing; paths; paths = mask_without_first(paths)) {
        const bool is_list = walk->lists >> mask_first(paths) & 1;
        walk->values[mask_first(paths)] = (struct text){is_list ? value_of_several : NULL, 0};
    }
    return ~walk->missing | walk->unset;
}

#endif
