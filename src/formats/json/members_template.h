/* Paths with a star: spreading an object into a record for each member of its array.

   An object that breaks gives none of its members. They are therefore put in the batch on trial,
   and taken back at a flaw. If they do not fit, the trial goes on without keeping them, and a sound
   object is then read a second time. So memory does not grow with the number of members. */
#ifndef PFCLI_FORMATS_JSON_MEMBERS_TEMPLATE_H
#define PFCLI_FORMATS_JSON_MEMBERS_TEMPLATE_H

#include "formats/json/paths_template.h"

struct json_spreader {
    struct records *records;
    uint64_t seen;    /* the paths that some record has */
    size_t count;     /* of records in the batch, */
    size_t settled;   /* and of those that are not on trial */
    bool is_on_trial; /* the object may yet turn out to be broken */
    bool must_repeat; /* the trial did not keep all of its records */
    bool has_stopped; /* records_submit() has ended the scan */
    struct span object;
    struct text values[JSON_PATH_MAX]; /* of the next record */
    struct json_choice choices[JSON_DEPTH_MAX];
};

/* Submits the settled records, and drops any others. */
static bool json_spread_submit(struct json_spreader *spreader)
{
    spreader->records->tally->records += spreader->settled;
    spreader->has_stopped = !records_submit(spreader->records, spreader->settled);
    spreader->must_repeat |= spreader->count > spreader->settled;
    spreader->count = spreader->settled = 0;
    return !spreader->has_stopped;
}

static ALWAYS_INLINE bool json_spread_keep(struct json_spreader *spreader)
{
    spreader->count++;
    if (!spreader->is_on_trial)
        spreader->settled = spreader->count;
    return spreader->count < spreader->records->capacity || json_spread_submit(spreader);
}

/* Makes a record of the values so far. `depth` arrays lead to its member. */
static ALWAYS_INLINE bool json_spread_add(struct json_spreader *spreader, struct span member,
                                          size_t depth)
{
    struct records *records = spreader->records;
    struct text *values = values_of(records, spreader->count);
    for (size_t i = 0; i < records->query->field_count; i++) {
        values[i] = spreader->values[i];
        records->has_several |= values[i].data == value_of_several;
    }
    records->spans[spreader->count] = member;
    if (UNLIKELY(records->query->request.finds_fields) && !spreader->is_on_trial)
        json_list_paths(records, spreader->count, spreader->object, spreader->choices, depth);
    return json_spread_keep(spreader);
}

/* Moves *at past the member of an array that starts there. Returns false if it is broken. */
static ALWAYS_INLINE bool json_pass_member(const uint8_t *text, uint32_t *at, uint32_t end)
{
    const uint32_t start = *at;
    if (text[start] == '{' || text[start] == '[')
        return json_find_closer(text, at, end, true) == JSON_CLOSED &&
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
    *array = walk.array;
    return true;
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
        return json_spread_add(spreader, member, depth);
    }

    const uint8_t *text = spreader->records->text.data;
    struct json_choice *choice = &spreader->choices[depth];
    choice->array = (struct span){at, at};
    if (query->request.finds_fields && !json_pass_member(text, &choice->array.end, member.end))
        return false;
    at = json_skip_space(text, at + 1, member.end);
    if (at < member.end && text[at] == ']')
        return true;
    while (at < member.end) {
        choice->member = at;
        if (!json_pass_member(text, &at, member.end) ||
            !json_spread_member(spreader, (struct span){choice->member, at}, depth + 1))
            return false;
        at = json_skip_space(text, at, member.end);
        if (at == member.end || text[at] != ',')
            break;
        at = json_skip_space(text, at + 1, member.end);
    }
    return at < member.end && text[at] == ']';
}

/* Skips the text as one malformed record. Returns whether the scan goes on. */
static bool json_spread_reject(struct json_spreader *spreader, struct span text, const char *cause)
{
    assert(!spreader->is_on_trial);
    spreader->count = spreader->settled;
    spreader->records->spans[spreader->count] = text;
    records_reject(spreader->records, spreader->count, cause);
    return json_spread_keep(spreader);
}

/* Adds the records of an object, or rejects it. Returns whether the scan goes on. */
static bool json_spread(struct json_spreader *spreader, struct span object)
{
    const uint8_t first = spreader->records->text.data[object.start];
    if (first != '{')
        return json_spread_reject(spreader, object, first == '[' ? JSON_IS_ARRAY : JSON_NOT_WHOLE);

    spreader->object = object;
    /* Values that were given to the columns could not be taken back. */
    spreader->must_repeat = spreader->records->query->request.finds_fields;
    spreader->is_on_trial = true;
    const bool is_sound = json_spread_member(spreader, object, 0);
    spreader->is_on_trial = false;
    if (!is_sound)
        return !spreader->has_stopped && json_spread_reject(spreader, object, JSON_NOT_WHOLE);
    if (spreader->must_repeat) {
        spreader->count = spreader->settled;
        return json_spread_member(spreader, object, 0);
    }
    spreader->settled = spreader->count;
    return true;
}

/* Submits the last records. Returns whether the scan goes on. */
static bool json_spread_finish(struct json_spreader *spreader)
{
    const bool goes_on = !spreader->has_stopped && json_spread_submit(spreader);
    arena_clear(&((struct json_thread *)spreader->records->thread)->repeated);
    return goes_on;
}

#endif
