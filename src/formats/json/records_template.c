/* Reading the JSON objects in lines, or in the spans of a document. */
#include <config.h>

#include "formats/json/plan.h"

#include <assert.h>

#include "formats/json/document.h"
#include "formats/json/members_template.h"
#include "formats/kernels.h"

struct json_splitter {
    size_t odd_brace; /* the next that may start a second object in its line */
    size_t horizon;   /* how far beyond a line the search for that goes on */
    uint64_t seen;    /* the paths that some record has */
    bool is_parted;   /* lines with several whole objects have been cut into those */
    bool is_document;
    uint8_t terminator;
    struct json_spreader *spreader; /* if a path has a star */
};

/* The first `{` after the line's start that follows neither a line end nor a colon, or the size of
   the text. Only such a brace can start a second object in its line, and most text has none. */
static size_t json_find_odd_brace(struct text text, size_t line_start, uint8_t terminator)
{
    uint64_t usual_carry = 1;
    uint64_t spaced_carry = 0;
    for (size_t base = line_start; base < text.size; base += BLOCK_SIZE) {
        const block loaded = block_load(text.data + base);
        const uint64_t usual = mask_next_byte(block_either(loaded, ':', terminator), &usual_carry);
        const uint64_t spaced = mask_next_byte(usual & block_equal(loaded, ' '), &spaced_carry);
        const uint64_t odd = block_equal(loaded, '{') & ~(usual | spaced);
        if (UNLIKELY(odd))
            return min_size(base + mask_first(odd), text.size);
    }
    return text.size;
}

/* Whether an object's end is followed by another's first key, as in }{"k. Nothing valid has that,
   in or out of strings, so it tells even where a quote or a brace was lost. */
static bool json_has_seam(const uint8_t *text, struct span line)
{
    for (uint32_t at = line.start; (at = find_byte(text, at, line.end, '}')) < line.end;) {
        at = json_skip_space(text, at + 1, line.end);
        if (at + 2 < line.end && text[at] == '{' && text[at + 1] == '"' && text[at + 2] > ' ' &&
            !strchr(",:]}", text[at + 2]))
            return true;
    }
    return false;
}

/* Whether another object follows the first, as in {"a":1}{"a":2}. The walk would miss it. */
static bool json_runs_together(const uint8_t *text, struct span record)
{
    uint32_t closer = record.start;
    return json_find_closer(text, &closer, record.end, JSON_CHECK_BRACKETS) == JSON_CLOSED
               ? find_byte(text, closer, record.end, '{') < record.end
               : json_has_seam(text, record);
}

static ALWAYS_INLINE bool json_has_second_object(struct json_splitter *splitter,
                                                 const uint8_t *text, struct span record)
{
    if (splitter->odd_brace <= record.start) {
        const size_t end = splitter->horizon > record.end ? splitter->horizon : record.end;
        splitter->odd_brace =
            json_find_odd_brace((struct text){text, end}, record.start, splitter->terminator);
    }
    return UNLIKELY(splitter->odd_brace < record.end) && text[record.start] == '{' &&
           json_runs_together(text, record);
}

/* Reads a record of any shape, or rejects it. Returns whether each path was found at once. */
static bool json_walk_line(struct json_splitter *splitter, struct records *records, size_t index)
{
    const struct json_plan *plan = records->query->plan;
    const uint8_t *text = records->text.data;
    struct text *values = values_of(records, index);
    struct span record = records->spans[index];
    record.start = json_skip_space(text, record.start, record.end);

    struct json_level levels[JSON_DEPTH_MAX];
    levels[0] = (struct json_level){plan->stages->inside, 0};
    struct json_walk walk = {text,   plan->stages,    &records->arena,  values,
                             record, levels[0].paths, .level_count = 1, .levels = levels};
    const char *flaw = NULL;
    if (UNLIKELY(text[record.start] == '['))
        flaw = JSON_IS_ARRAY;
    else if (splitter->is_parted && !splitter->is_document &&
             json_has_second_object(splitter, text, record))
        flaw = JSON_RUNS_TOGETHER;
    else if (text[record.start] != '{' || !json_walk_blocks(&walk))
        flaw = JSON_NOT_WHOLE;
    if (UNLIKELY(flaw)) {
        records_reject(records, index, flaw);
        return false;
    }
    splitter->seen |= json_finish_walk(&walk);
    records->has_several |= (walk.lists & walk.missing) != 0;
    return (walk.missing | walk.unset) == 0;
}

static ALWAYS_INLINE bool json_is_shared(struct json_splitter *splitter, const uint8_t *text,
                                         struct span line)
{
    line.start = json_skip_space(text, line.start, line.end);
    return json_has_second_object(splitter, text, line);
}

/* The first record is the model. Those that are shaped like it need no walk. Returns how many were
   read, which is fewer than `count` if the next is a line that must be parted first. */
static size_t json_read_batch(struct json_splitter *splitter, struct records *records, size_t count)
{
    const uint8_t *text = records->text.data;
    assert(count > 0 && count <= records->capacity);
    struct json_shape shape;
    struct json_fit fits[RECORDS_MAX];
    size_t fit_count = 0;
    splitter->horizon = 0;
    if (!splitter->is_parted && json_is_shared(splitter, text, records->spans[0]))
        return 0;
    const struct json_model model = {records->spans[0], mask_below(records->query->field_count),
                                     .values = values_of(records, 0)};
    if (json_walk_line(splitter, records, 0) && json_shape_learn(&shape, text, &model)) {
        for (uint32_t i = 1; i < count; i++)
            fits[fit_count++] = (struct json_fit){i, records->spans[i].start};
        fit_count = json_shape_read(&shape, records, fits, fit_count);
    }
    if (splitter->is_document && fit_count == count - 1)
        return count;
    if (fit_count < count / 2)
        splitter->horizon = records->spans[count - 1].end;

    for (size_t i = 1, next_fit = 0; i < count; i++) {
        const struct span record = records->spans[i];
        const bool has_fit = next_fit < fit_count && fits[next_fit].record == i;
        /* In {"a":"x}{"b":1}, the second object's brace ends a string that was read. */
        const uint32_t read_end = has_fit ? fits[next_fit++].at - 2 : record.start;
        const bool is_shared =
            !splitter->is_document &&
            (!has_fit || find_byte(text, read_end, record.end, '{') < record.end) &&
            json_is_shared(splitter, text, record);
        if (UNLIKELY(is_shared) && !splitter->is_parted)
            return i;
        if (is_shared || !has_fit)
            json_walk_line(splitter, records, i);
    }
    return count;
}

static bool json_submit(struct records *records, size_t count)
{
    records->tally->records += count;
    if (records->query->request.finds_fields)
        json_list_batch(records, count);
    return records_submit(records, count);
}

/* Takes the object that starts the rest of a line, and the space and comma after it. */
static bool json_take_object(const uint8_t *text, struct span *rest, struct span *object)
{
    uint32_t at = object->start = json_skip_space(text, rest->start, rest->end);
    if (text[at] != '{' ||
        json_find_closer(text, &at, rest->end, JSON_CHECK_LINES) != JSON_CLOSED || text[at] != '}')
        return false;
    object->end = ++at;
    at = json_skip_space(text, at, rest->end);
    at += at < rest->end && text[at] == ',';
    rest->start = json_skip_space(text, at, rest->end);
    return true;
}

static bool json_is_all_objects(const uint8_t *text, struct span line)
{
    for (struct span object; line.start < line.end;)
        if (!json_take_object(text, &line, &object))
            return false;
    return true;
}

static bool json_read_parted(struct json_splitter *splitter, struct records *records, size_t count)
{
    splitter->is_parted = true;
    splitter->odd_brace = 0;
    return count == 0 || json_submit(records, json_read_batch(splitter, records, count));
}

/* Makes a record of each object in lines that hold nothing else. Any other line is one record. */
static bool json_part_lines(struct json_splitter *splitter, struct records *records,
                            const struct span *lines, size_t line_count)
{
    const uint8_t *text = records->text.data;
    size_t count = 0;
    for (size_t i = 0; i < line_count; i++) {
        struct span rest = lines[i];
        const bool has_objects = json_is_all_objects(text, rest);
        do {
            records->spans[count] = rest;
            if (has_objects && rest.start < rest.end)
                json_take_object(text, &rest, &records->spans[count]);
            if (++count == records->capacity) {
                if (!json_read_parted(splitter, records, count))
                    return false;
                count = 0;
            }
        } while (has_objects && rest.start < rest.end);
    }
    return json_read_parted(splitter, records, count);
}

static bool json_read_lines(struct json_splitter *splitter, struct records *records,
                            const struct span *lines, size_t line_count)
{
    splitter->is_parted = false;
    for (size_t done = 0; done < line_count;) {
        const size_t count = min_size(line_count - done, records->capacity);
        memcpy(records->spans, lines + done, count * sizeof *lines);
        const size_t read = json_read_batch(splitter, records, count);
        if (!json_submit(records, read))
            return false;
        done += read;
        if (read < count)
            return json_part_lines(splitter, records, lines + done, line_count - done);
    }
    return true;
}

/* As without a star, a line may hold several objects and nothing else. */
static bool json_spread_line(struct json_spreader *spreader, struct span line)
{
    const uint8_t *text = spreader->records->text.data;
    line.start = json_skip_space(text, line.start, line.end);
    const char *flaw = json_spread_try(spreader, line);
    /* The braces of the array's members start no second object. */
    const struct span array = flaw ? (struct span){line.end, line.end} : spreader->choices->array;
    if (text[line.start] != '{' ||
        (find_byte(text, line.start + 1, array.start, '{') == array.start &&
         find_byte(text, array.end, line.end, '{') == line.end) ||
        !json_runs_together(text, line))
        return json_spread_settle(spreader, flaw);
    if (!json_is_all_objects(text, line))
        return json_spread_settle(spreader, JSON_RUNS_TOGETHER);
    for (struct span object; line.start < line.end && json_take_object(text, &line, &object);)
        if (!json_spread(spreader, object))
            return false;
    return true;
}

/* Makes a record of each member, in lines or in the objects of a document. */
static bool json_spread_all(struct json_splitter *splitter, const struct span *spans, size_t count)
{
    struct json_spreader *spreader = splitter->spreader;
    for (size_t i = 0; i < count; i++)
        if (!(splitter->is_document ? json_spread : json_spread_line)(spreader, spans[i]))
            break;
    splitter->seen |= spreader->seen;
    return json_spread_finish(spreader);
}

static bool json_take_lines(void *context, struct records *records, const struct span *lines,
                            size_t count)
{
    struct json_splitter *splitter = context;
    return splitter->spreader ? json_spread_all(splitter, lines, count)
                              : json_read_lines(splitter, records, lines, count);
}

static bool json_scan_document(struct json_splitter *splitter, struct records *records)
{
    struct json_notes notes;
    assert(records->notes.size >= sizeof notes);
    memcpy(&notes, records->notes.data, sizeof notes);
    for (struct text spans = text_after(records->notes, sizeof notes); spans.size;) {
        const size_t size = min_size(spans.size, records->capacity * sizeof(struct span));
        const size_t count = size / sizeof(struct span);
        struct span objects[RECORDS_MAX];
        memcpy(splitter->spreader ? objects : records->spans, spans.data, size);
        spans = text_after(spans, size);
        if (!(splitter->spreader ? json_spread_all(splitter, objects, count)
                                 : json_read_parted(splitter, records, count)))
            return false;
    }
    if (notes.damage)
        return records_fail(records, notes.damage_position, notes.damage);
    if (records->query->request.line_rule == LINES_TEXT)
        records->tally->lines = KERNEL(count_lines)(records->text);
    else
        for (struct text rest = records->text, line; text_split(&rest, '\n', &line);)
            records->tally->lines++;
    return true;
}

bool KERNEL(json_scan)(struct records *records)
{
    const struct json_plan *plan = records->query->plan;
    struct json_spreader spreader = {.records = records, .model_tries = JSON_MODEL_TRIES};
    struct json_splitter splitter = {.spreader = plan->star_count ? &spreader : NULL,
                                     .is_document = records->notes.size > 0,
                                     .terminator =
                                         line_terminator(records->query->request.line_rule)};
    const bool scanned = splitter.is_document
                             ? json_scan_document(&splitter, records)
                             : records_walk_lines(records, true, json_take_lines, &splitter);
    records->tally->fields_seen |= splitter.seen;
    return scanned;
}
