/* Taking each line for one JSON object. */
#include <config.h>

#include "formats/json/plan.h"

#include "formats/json/shape_template.h"

struct splitter {
    size_t odd_brace; /* the next that may start a second object in its line */
    size_t horizon;   /* how far beyond a line the search for that goes on */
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

static ALWAYS_INLINE bool json_has_second_object(struct splitter *splitter, const uint8_t *text,
                                                 struct span record)
{
    if (splitter->odd_brace <= record.start) {
        const size_t end = splitter->horizon > record.end ? splitter->horizon : record.end;
        splitter->odd_brace = json_find_odd_brace((struct text){text, end}, record.start);
    }
    return UNLIKELY(splitter->odd_brace < record.end) && text[record.start] == '{' &&
           json_runs_together(text, record);
}

#define JSON_SEVERAL "it has several JSON objects; `jq -c .` puts each on a line"

/* Reads a record of any shape, or rejects it. Returns whether each path was found at once. */
static bool json_walk_line(struct splitter *splitter, struct records *records, size_t index)
{
    const struct query *query = records->query;
    const uint8_t *text = records->text.data;
    struct text *values = values_of(records, index);
    struct span record = records->spans[index];
    record.start = json_skip_space(text, record.start, record.end);

    struct json_level levels[JSON_DEPTH_MAX];
    levels[0] = (struct json_level){mask_below(query->field_count), 0};
    struct json_walk walk = {text,   query->fields,   query->plan,      &records->arena, values,
                             record, levels[0].paths, .level_count = 1, .levels = levels};
    const char *flaw = NULL;
    if (UNLIKELY(text[record.start] == '['))
        flaw = "it is a JSON array; `jq -c '.[]'` puts each of its objects on a line";
    else if (json_has_second_object(splitter, text, record))
        flaw = JSON_SEVERAL;
    else if (text[record.start] != '{' || !json_walk_blocks(&walk))
        flaw = "it is not one whole JSON object; `jq -c .` puts each object on a line";
    if (UNLIKELY(flaw)) {
        records_reject(records, index, flaw);
        return false;
    }
    for (uint64_t paths = walk.missing; paths; paths = mask_without_first(paths)) {
        const bool is_list = walk.lists >> mask_first(paths) & 1;
        values[mask_first(paths)] = (struct text){is_list ? value_of_several : NULL, 0};
        records->has_several |= is_list;
    }
    splitter->seen |= ~walk.missing | walk.unset;
    return (walk.missing | walk.unset) == 0;
}

/* The first line is the model. Those that are shaped like it need no walk. */
static void split_json(void *context, struct records *records, size_t count)
{
    struct splitter *splitter = context;
    const uint8_t *text = records->text.data;
    struct json_shape shape;
    struct json_fit fits[RECORDS_MAX];
    size_t fit_count = 0;
    splitter->horizon = 0;
    if (json_walk_line(splitter, records, 0) && json_shape_learn(&shape, records, 0)) {
        for (uint32_t i = 1; i < count; i++)
            fits[fit_count++] = (struct json_fit){i, records->spans[i].start};
        fit_count = json_shape_read(&shape, records, fits, fit_count);
    }
    if (fit_count < count / 2)
        splitter->horizon = records->spans[count - 1].end;

    for (size_t i = 1, next_fit = 0; i < count; i++) {
        const struct span record = records->spans[i];
        if (next_fit == fit_count || fits[next_fit].record != i)
            json_walk_line(splitter, records, i);
        else if (find_byte(text, fits[next_fit++].at, record.end, '{') < record.end &&
                 json_has_second_object(splitter, text, record))
            records_reject(records, i, JSON_SEVERAL);
    }
}

bool KERNEL(json_scan)(struct records *records)
{
    struct splitter splitter = {0};
    const bool scanned = records_from_lines(records, true, split_json, &splitter);
    records->tally->fields_seen = splitter.seen;
    return scanned;
}
