/* The values at some paths in a JSON object.

   The walk over a line's blocks stops only at the end of a string that may be a wanted key, and at
   closing brackets while a path is half matched. What is skipped is checked for balance alone. */
#ifndef PFCLI_FORMATS_JSON_SCAN_TEMPLATE_H
#define PFCLI_FORMATS_JSON_SCAN_TEMPLATE_H

#include "formats/json/unescape.h"
#include "record/state.h"
#include "simd/find_template.h"

/* An object that some wanted paths lead through. */
struct json_level {
    uint64_t paths;
    size_t matched; /* bytes of each of them */
};

struct json_walk {
    struct scanner *scanner;
    struct span record;
    uint64_t missing; /* a bit for each path */
    uint64_t unset;   /* of the missing paths, those that have null or an empty array */
    uint64_t lists;   /* and those that have an array of several values */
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

/* Leaves the string in the scratch buffer's free room if it has escapes. */
static ALWAYS_INLINE bool json_decode(const struct json_walk *walk, struct span content,
                                      struct text *string)
{
    const uint8_t *text = walk->scanner->text.data;
    *string = span_text(text, content);
    return find_byte(text, content.start, content.end, '\\') == content.end ||
           json_string_unescape(string, scanner_scratch(walk->scanner, walk->record));
}

static ALWAYS_INLINE bool json_read_string(const struct json_walk *walk, uint32_t at,
                                           struct text *value)
{
    struct scanner *scanner = walk->scanner;
    const uint32_t end = walk->record.end;
    const struct span content = {at + 1, find_unescaped_quote(scanner->text.data, at + 1, end)};
    /* With a colon after it, the walk would decode it again as a key, past the scratch room. */
    if (content.end == end ||
        scanner->text.data[json_skip_space(scanner->text.data, content.end + 1, end)] == ':' ||
        !json_decode(walk, content, value))
        return false;
    if (value->data != scanner->text.data + content.start)
        scanner->scratch.size += value->size;
    *value = text_trim(*value);
    return true;
}

/* Leaves the value absent for null. A number that nothing follows may have lost digits. */
static ALWAYS_INLINE bool json_read_bare(const struct json_walk *walk, uint32_t at, uint8_t closer,
                                         struct text *value)
{
    const uint8_t *text = walk->scanner->text.data;
    const uint32_t end = find_either(text, at, walk->record.end, ',', closer);
    const struct text word = text_trim(span_text(text, (struct span){at, end}));
    if (end == walk->record.end || word.size == 0)
        return false;
    bool is_number = is_digit(word.data[word.size - 1]);
    for (size_t i = 0; i < word.size; i++)
        is_number &= is_digit(word.data[i]) || (word.data[i] && strchr("-+.eE", word.data[i]));
    if (is_number || text_equal(word, text_of("true")) || text_equal(word, text_of("false")))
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
static ALWAYS_INLINE bool json_read_value(struct json_walk *walk, uint32_t at, uint32_t path)
{
    const uint8_t *text = walk->scanner->text.data;
    const uint32_t end = walk->record.end;
    const uint64_t bit = UINT64_C(1) << path;
    struct text *value = &walk->scanner->values[path];
    *value = (struct text){0};
    uint8_t closer = '}';
    if (text[at] == '[') {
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

/* Takes a string that stands directly in the innermost level. Returns false if it is malformed. */
static ALWAYS_INLINE bool json_visit_string(struct json_walk *walk, struct span content)
{
    const uint8_t *text = walk->scanner->text.data;
    const uint32_t end = walk->record.end;
    const uint32_t colon = json_skip_space(text, content.end + 1, end);
    if (colon == end || text[colon] != ':')
        return true;
    const uint32_t value = json_skip_space(text, colon + 1, end);
    struct text key = span_text(text, content);
    if (value == end || (walk->has_escapes && !json_decode(walk, content, &key)))
        return false;

    const struct json_level level = walk->levels[walk->level_count - 1];
    struct json_level inner = {0, level.matched + key.size + 1};
    uint32_t ended = JSON_PATH_MAX;
    for (uint64_t paths = level.paths & walk->missing; paths; paths = mask_without_first(paths)) {
        const uint32_t path = mask_first(paths);
        const struct text rest =
            text_after(buffer_text(&walk->scanner->selection->fields[path].name), level.matched);
        if (rest.size < key.size || (rest.size > key.size && rest.data[key.size] != '.') ||
            !json_starts_with(rest, key))
            continue;
        if (rest.size == key.size)
            ended = path;
        else
            inner.paths |= UINT64_C(1) << path;
    }
    if (inner.paths && text[value] == '{')
        walk->levels[walk->level_count++] = inner;
    return ended == JSON_PATH_MAX || json_read_value(walk, value, ended);
}

/* The bytes that a backslash escapes. */
static ALWAYS_INLINE uint64_t json_escaped(uint64_t backslashes, uint64_t *carry)
{
    uint64_t escaped = *carry;
    *carry = 0;
    for (backslashes &= ~escaped; backslashes; backslashes &= ~escaped) {
        const uint64_t first = backslashes & (0 - backslashes);
        backslashes ^= first;
        escaped |= mask_next_byte(first, carry) & ~UINT64_C(1);
    }
    return escaped;
}

/* The bytes that may end a wanted key. */
static ALWAYS_INLINE uint64_t json_key_endings(const struct json_walk *walk, block loaded)
{
    const struct json_endings *endings = &walk->scanner->json_endings;
    if (walk->has_escapes || endings->count == 0)
        return UINT64_MAX;
    const uint64_t found = block_either(loaded, endings->bytes[0], endings->bytes[1]);
    return endings->count <= 2 ? found
                               : found | block_either(loaded, endings->bytes[2], endings->bytes[3]);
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
            walk->level_count--;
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
        const block loaded = block_load(walk->scanner->text.data + seen.base);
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

/* The first `{` after the line's start that follows neither a line end nor a colon, or the size of
   the text. Only such a brace can start a second object in its line, and most text has none. */
static size_t json_find_odd_brace(struct text text, size_t line_start)
{
    uint64_t usual_carry = 1;
    uint64_t spaced_carry = 0;
    for (size_t base = line_start; base < text.size; base += BLOCK_SIZE) {
        const block loaded = block_load(text.data + base);
        const uint64_t usual = mask_next_byte(block_either(loaded, ':', '\n'), &usual_carry);
        const uint64_t spaced = mask_next_byte(usual & block_equal(loaded, ' '), &spaced_carry);
        const uint64_t odd = block_equal(loaded, '{') & ~(usual | spaced);
        if (UNLIKELY(odd))
            return min_size(base + mask_first(odd), text.size);
    }
    return text.size;
}

/* The walk would stop in the first object, and the others be lost without a word. */
static bool json_runs_together(const uint8_t *text, struct span record)
{
    uint64_t in_string = 0;
    uint64_t escape_carry = 0;
    uint32_t depth = 0;
    for (uint32_t base = record.start; base < record.end; base += BLOCK_SIZE) {
        const block loaded = block_load(text + base);
        const uint64_t quotes =
            block_equal(loaded, '"') & ~json_escaped(block_equal(loaded, '\\'), &escape_carry);
        const uint64_t strings = mask_between_quotes(quotes) ^ in_string;
        in_string = mask_spread_last(strings);
        uint64_t braces = block_either(loaded, '{', '}') & ~strings & mask_below(record.end - base);
        for (; braces; braces = mask_without_first(braces)) {
            const uint32_t at = base + mask_first(braces);
            if (text[at] == '{')
                depth++;
            else if (--depth == 0)
                return find_byte(text, at, record.end, '{') < record.end;
        }
    }
    return false;
}

/* Returns NULL, or how the line is malformed. */
static ALWAYS_INLINE const char *split_json(struct scanner *scanner, struct span record)
{
    const size_t path_count = scanner->selection->field_count;
    struct json_level levels[JSON_DEPTH_MAX];
    levels[0] = (struct json_level){mask_below(path_count), 0};
    record.start = json_skip_space(scanner->text.data, record.start, record.end);
    struct json_walk walk = {scanner, record, levels[0].paths, .level_count = 1, .levels = levels};
    if (UNLIKELY(scanner->json_odd_brace <= record.start))
        scanner->json_odd_brace = json_find_odd_brace(scanner->text, record.start);
    if (UNLIKELY(scanner->json_odd_brace < record.end) && scanner->text.data[record.start] == '{' &&
        json_runs_together(scanner->text.data, record))
        return "it has several JSON objects; `jq -c .` puts each on a line";
    if (scanner->text.data[record.start] == '{' && json_walk_blocks(&walk)) {
        for (uint64_t paths = walk.missing; paths; paths = mask_without_first(paths))
            scanner->values[mask_first(paths)] = (struct text){0};
        scanner->json_lists = walk.lists & walk.missing;
        scanner->result->tally.fields_seen |= ~walk.missing | walk.unset;
        return NULL;
    }
    if (scanner->text.data[record.start] == '[')
        return "it is a JSON array; `jq -c '.[]'` puts each of its objects on a line";
    return "it is not one whole JSON object; `jq -c .` puts each object on a line";
}

#endif
