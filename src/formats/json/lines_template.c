/* Taking each line for one JSON object. */
#include <config.h>

#include "formats/json/plan.h"

#include "formats/json/walk_template.h"

struct splitter {
    struct records *records;
    size_t odd_brace; /* the next that may start a second object in its line */
    uint64_t seen;    /* the paths that some record has */
};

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

static inline const char *split_json(void *context, struct span record, struct text *values)
{
    struct splitter *splitter = context;
    struct records *records = splitter->records;
    const struct query *query = records->query;
    const uint8_t *text = records->text.data;
    record.start = json_skip_space(text, record.start, record.end);
    if (UNLIKELY(text[record.start] == '['))
        return "it is a JSON array; `jq -c '.[]'` puts each of its objects on a line";
    if (UNLIKELY(splitter->odd_brace <= record.start))
        splitter->odd_brace = json_find_odd_brace(records->text, record.start);
    if (UNLIKELY(splitter->odd_brace < record.end) && text[record.start] == '{' &&
        json_runs_together(text, record))
        return "it has several JSON objects; `jq -c .` puts each on a line";

    struct json_level levels[JSON_DEPTH_MAX];
    levels[0] = (struct json_level){mask_below(query->field_count), 0};
    struct json_walk walk = {text,   query->fields,   query->plan,      &records->arena, values,
                             record, levels[0].paths, .level_count = 1, .levels = levels};
    if (text[record.start] != '{' || !json_walk_blocks(&walk))
        return "it is not one whole JSON object; `jq -c .` puts each object on a line";
    for (uint64_t paths = walk.missing; paths; paths = mask_without_first(paths)) {
        const bool is_list = walk.lists >> mask_first(paths) & 1;
        values[mask_first(paths)] = (struct text){is_list ? value_of_several : NULL, 0};
        records->has_several |= is_list;
    }
    splitter->seen |= ~walk.missing | walk.unset;
    return NULL;
}

bool KERNEL(json_scan)(struct records *records)
{
    struct splitter splitter = {.records = records};
    const bool scanned = records_from_lines(records, true, split_json, &splitter);
    records->tally->fields_seen = splitter.seen;
    return scanned;
}
