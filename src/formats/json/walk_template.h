/* The values at some paths in a JSON object.

   The walk over a line's blocks stops only at the end of a string that may be a wanted key, and at
   closing brackets while a path is half matched. What is skipped is checked for balance alone. */
#ifndef PFCLI_FORMATS_JSON_WALK_TEMPLATE_H
#define PFCLI_FORMATS_JSON_WALK_TEMPLATE_H

#include <assert.h>

#include "formats/json/values_template.h"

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
    assert(!inner.paths || walk->level_count < JSON_DEPTH_MAX);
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
