/* Paths with a star: spreading an object into a record for each member of its array.

   An object that breaks gives none of its members. They are therefore put in the batch on trial,
   and taken back at a flaw. If they do not fit, the trial goes on without keeping them, and a sound
   object is then read a second time. So memory does not grow with the number of members. */
#ifndef PFCLI_FORMATS_JSON_MEMBERS_TEMPLATE_H
#define PFCLI_FORMATS_JSON_MEMBERS_TEMPLATE_H

#include <assert.h>

#include "formats/json/paths_template.h"
#include "formats/json/shape_template.h"
#include "formats/json/walk_template.h"

enum {
    /* A shape is dropped when that many more members have missed it than fit it. */
    JSON_MISSES_MAX = 8,
    /* In one text, only so many members are tried as the model of a shape. */
    JSON_MODEL_TRIES = 8,
};

struct json_spreader {
    struct records *records;
    uint64_t seen;    /* the paths that some record has */
    size_t count;     /* of records in the batch, */
    size_t settled;   /* and of those that are not on trial */
    bool is_on_trial; /* the object may yet turn out to be broken */
    bool must_repeat; /* the trial did not keep all of its records */
    bool has_stopped; /* records_submit() has ended the scan */
    struct span object;
    struct text values[FORMAT_FIELDS_MAX]; /* of the next record */
    bool has_several;                      /* they have held value_of_several */
    struct json_choice choices[JSON_DEPTH_MAX];

    struct json_shape shape; /* of the last stage's members */
    size_t misses_left;      /* 0 if there is none */
    size_t model_tries;
};

/* Submits the settled records, and drops any others. */
static bool json_spread_submit(struct json_spreader *spreader)
{
    spreader->records->tally->records += spreader->settled;
    spreader->records->has_several = spreader->has_several;
    spreader->has_stopped = !records_submit(spreader->records, spreader->settled);
    spreader->must_repeat |= spreader->count > spreader->settled;
    spreader->count = spreader->settled = 0;
    return !spreader->has_stopped;
}

static ALWAYS_INLINE bool json_spread_keep(struct json_spreader *spreader)
{
    assert(spreader->settled <= spreader->count && spreader->count < spreader->records->capacity);
    spreader->count++;
    if (!spreader->is_on_trial)
        spreader->settled = spreader->count;
    return spreader->count < spreader->records->capacity || json_spread_submit(spreader);
}

/* Returns the values of the batch's next record, set to those that were read so far. */
static ALWAYS_INLINE struct text *json_spread_start(const struct json_spreader *spreader)
{
    struct text *values = values_of(spreader->records, spreader->count);
    for (size_t i = 0; i < spreader->records->query->field_count; i++)
        values[i] = spreader->values[i];
    return values;
}

/* Ends the record of a member that `depth` arrays lead to. */
static ALWAYS_INLINE bool json_spread_add(struct json_spreader *spreader, struct span member,
                                          size_t depth)
{
    struct records *records = spreader->records;
    records->spans[spreader->count] = member;
    if (UNLIKELY(records->query->request.finds_fields) && !spreader->is_on_trial)
        json_list_paths(records, spreader->count, spreader->object, spreader->choices, depth, NULL);
    return json_spread_keep(spreader);
}

/* Moves *at past the member of an array that starts there. Returns false if it is broken. */
static ALWAYS_INLINE bool json_pass_member(const uint8_t *text, uint32_t *at, uint32_t end)
{
    const uint32_t start = *at;
    if (text[start] == '{' || text[start] == '[')
        return json_find_closer(text, at, end, JSON_CHECK_QUOTES) == JSON_CLOSED &&
               text[(*at)++] == (text[start] == '{' ? '}' : ']');
    if (text[start] == '"') {
        *at = find_unescaped_quote(text, start + 1, end) + 1;
        return *at < end;
    }
    const struct json_walk walk = {text, .record = {start, end}};
    struct text word = {0};
    *at = find_either(text, start, end, ',', ']');
    return json_read_bare(&walk, start, ']', &word);
}

/* Sets the values of a stage, and *array to where its array starts or to 0. */
static ALWAYS_INLINE bool json_read_stage(struct json_spreader *spreader,
                                          const struct json_stage *stage, struct span member,
                                          uint32_t *array)
{
    struct records *records = spreader->records;
    struct json_thread *thread = records->thread;
    const uint8_t *text = records->text.data;
    struct json_level levels[JSON_DEPTH_MAX];
    levels[0] = (struct json_level){stage->inside, 0};
    struct json_walk walk = {text,
                             stage,
                             stage->array ? &thread->repeated : &records->arena,
                             spreader->values,
                             member,
                             stage->inside,
                             .level_count = 1,
                             .levels = levels};
    if (text[member.start] == '{'
            ? !json_walk_blocks(&walk)
            : text[member.start] == '[' && !json_enter_array(&walk, member.start, levels[0]))
        return false;

    /* A value is read together with the mark after it, which is not part of the member. */
    walk.record.end = spreader->object.end;
    walk.missing |= stage->itself;
    for (uint64_t paths = stage->itself; paths; paths = mask_without_first(paths))
        if (!json_read_value(&walk, member.start, mask_first(paths), ']'))
            return false;
    spreader->seen |= json_finish_walk(&walk) & (stage->inside | stage->itself) & ~stage->array;
    spreader->has_several |= (walk.lists & walk.missing) != 0;
    *array = walk.array;

    if (!spreader->misses_left && spreader->model_tries && !stage->array &&
        text[member.start] == '{' && !(walk.missing | walk.unset)) {
        const struct json_model model = {member, stage->inside, spreader->values, true};
        spreader->model_tries--;
        if (json_shape_learn(&spreader->shape, text, &model))
            spreader->misses_left = JSON_MISSES_MAX;
    }
    return true;
}

/* Starts the record of a last stage's member without a walk, and moves *at past it. That works for
   one that has the shape, and for a wanted string or number. */
static ALWAYS_INLINE bool json_read_usual(struct json_spreader *spreader,
                                          const struct json_stage *stage, uint32_t *at,
                                          uint32_t end)
{
    const uint8_t *text = spreader->records->text.data;
    const struct json_walk walk = {text, .arena = &spreader->records->arena,
                                   .values = json_spread_start(spreader), .record = {*at, end}};
    uint32_t after = *at;
    if (spreader->misses_left) {
        if (!json_shape_read_member(&spreader->shape, &walk, &after)) {
            spreader->misses_left--;
            return false;
        }
        spreader->misses_left += spreader->misses_left < JSON_MISSES_MAX;
    } else if (stage->itself && !stage->inside) {
        if (!json_fill_hole(&walk, (struct text){text, 0}, ']', &after,
                            &walk.values[mask_first(stage->itself)]) ||
            (text[after] != ',' && text[after] != ']'))
            return false;
        spreader->seen |= stage->itself;
    } else {
        return false;
    }
    *at = after;
    return true;
}

/* Puts members on trial from *at onward, while each is a wanted string with no escape, and the
   batch has room. Returns true with *at on the array's bracket, or else leaves it before a member.
   One block shows the quotes of several, so that no search waits for the one before it. */
static NEVER_INLINE bool json_try_strings(struct json_spreader *spreader, uint32_t path,
                                          uint32_t *at, uint32_t end)
{
    struct records *records = spreader->records;
    const uint8_t *text = records->text.data;
    const size_t field_count = records->query->field_count;
    const size_t width = records->width;
    const size_t room = records->capacity - 1;
    size_t count = spreader->count;
    struct text *values = values_of(records, count);
    uint32_t start = *at;
    uint32_t base = start;
    uint64_t quotes = 0;
    bool is_closed = false;
    while (text[start] == '"' && count < room) {
        if (!(quotes = mask_without_first(quotes))) {
            const block loaded = block_load(text + (base = start));
            const size_t plain = min_size(mask_first(block_equal(loaded, '\\')), end - base);
            quotes = mask_without_first(block_equal(loaded, '"') & mask_below(plain));
        }
        const uint32_t after = base + mask_first(quotes) + 1;
        if (!quotes || after == end || (text[after] != ',' && text[after] != ']'))
            break;
        for (size_t i = 0; field_count > 1 && i < field_count; i++)
            values[i] = spreader->values[i];
        values[path] = text_trim(span_text(text, (struct span){start + 1, after - 1}));
        values += width;
        records->spans[count++] = (struct span){start, after};
        start = after;
        if ((is_closed = text[after] == ']'))
            break;
        start = json_skip_space(text, after + 1, end);
        quotes = mask_without_first(quotes);
    }
    spreader->seen |= (uint64_t)(count > spreader->count) << path;
    spreader->count = count;
    *at = start;
    return is_closed;
}

/* Adds the records of the object, or of a member that `depth` arrays lead to. An empty array makes
   none. With no array at all there is one record, which lacks the fields behind the star. Returns
   false at a flaw, or if the scan has stopped. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool json_spread_member(struct json_spreader *spreader, struct span member, size_t depth)
{
    const struct query *query = spreader->records->query;
    const struct json_plan *plan = query->plan;
    const struct json_stage *stage = &plan->stages[depth];
    assert(depth <= plan->star_count);
    uint32_t at;
    if (!json_read_stage(spreader, stage, member, &at))
        return false;
    if (at == 0) {
        for (uint64_t paths = stage->later; paths; paths = mask_without_first(paths))
            spreader->values[mask_first(paths)] = (struct text){0};
        json_spread_start(spreader);
        return json_spread_add(spreader, member, depth);
    }

    const uint8_t *text = spreader->records->text.data;
    struct json_choice *choice = &spreader->choices[depth];
    choice->array = (struct span){at, at};
    if (query->request.finds_fields && !json_pass_member(text, &choice->array.end, member.end))
        return false;
    const bool is_last = depth + 1 == plan->star_count;
    const bool tries_strings =
        is_last && stage[1].itself && !stage[1].inside && spreader->is_on_trial;
    at = json_skip_space(text, at + 1, member.end);
    for (bool has_more = text[at] != ']'; has_more;) {
        if (tries_strings && text[at] == '"' &&
            json_try_strings(spreader, mask_first(stage[1].itself), &at, member.end))
            break;
        const uint32_t start = choice->member = at;
        if (at == member.end)
            return false;
        if (!(is_last && json_read_usual(spreader, stage + 1, &at, member.end)
                  ? json_spread_add(spreader, (struct span){start, at}, depth + 1)
                  : json_pass_member(text, &at, member.end) &&
                        json_spread_member(spreader, (struct span){start, at}, depth + 1)))
            return false;
        at = json_skip_space(text, at, member.end);
        has_more = at < member.end && text[at] == ',';
        if (has_more)
            at = json_skip_space(text, at + 1, member.end);
    }
    choice->array.end = at + 1;
    return at < member.end && text[at] == ']';
}

/* Puts an object's records on trial, in place of any that are. Returns its flaw, or NULL. Then the
   first choice holds its array, or is empty and at its end. */
static const char *json_spread_try(struct json_spreader *spreader, struct span object)
{
    const uint8_t first = spreader->records->text.data[object.start];
    spreader->count = spreader->settled;
    spreader->object = object;
    spreader->choices->array = (struct span){object.end, object.end};
    /* Values that were given to the columns could not be taken back. */
    spreader->must_repeat = spreader->records->query->request.finds_fields;
    spreader->is_on_trial = true;
    if (first == '{' && json_spread_member(spreader, object, 0))
        return NULL;
    return first == '[' ? JSON_IS_ARRAY : JSON_NOT_WHOLE;
}

/* Ends the trial. A flaw makes the object one malformed record. Returns whether the scan goes on.
 */
static bool json_spread_settle(struct json_spreader *spreader, const char *flaw)
{
    spreader->is_on_trial = false;
    if (spreader->has_stopped)
        return false;
    if (!flaw && !spreader->must_repeat) {
        spreader->settled = spreader->count;
        return true;
    }
    spreader->count = spreader->settled;
    if (!flaw)
        return json_spread_member(spreader, spreader->object, 0);
    spreader->records->spans[spreader->count] = spreader->object;
    records_reject(spreader->records, spreader->count, flaw);
    return json_spread_keep(spreader);
}

/* Adds the records of an object, or rejects it. Returns whether the scan goes on. */
static bool json_spread(struct json_spreader *spreader, struct span object)
{
    return !spreader->has_stopped &&
           json_spread_settle(spreader, json_spread_try(spreader, object));
}

/* Submits the last records. Returns whether the scan goes on. */
static bool json_spread_finish(struct json_spreader *spreader)
{
    const bool goes_on = !spreader->has_stopped && json_spread_submit(spreader);
    arena_clear(&((struct json_thread *)spreader->records->thread)->repeated);
    return goes_on;
}

#endif
