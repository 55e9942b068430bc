#include <config.h>

#include "record/extractor_internal.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "calendar/zone.h"
#include "record/column_list.h"

enum {
    /* The values of a batch stay in the L1 cache, unless records are very wide. */
    BATCH_VALUES = 1024,
    BATCH_RECORDS_MIN = 8,
    /* Buffers that grew for a longer text are freed, or each thread would keep such a set. */
    LONG_TEXT = 512 * 1024,
};

const uint8_t value_of_several[TEXT_PADDING];

static void new_thread_states(struct extractor *extractor)
{
    const struct query *query = extractor->records.query;
    extractor->records.thread = format_state_new(query->format->thread);
    if (extractor->messages)
        extractor->messages->thread = format_state_new(query->request.envelope->thread);
}

static struct messages *new_messages(struct records *records)
{
    const struct query *query = records->query;
    assert(query->request.envelope->field_name_count <= MESSAGE_FIELDS_MAX);
    struct messages *messages = memory_zeroed(1, sizeof *messages);
    messages->records = records;
    for (size_t i = 0; i < query->outer_count; i++)
        if (query->outer[i].is_envelopes)
            messages->used |= 1U << query->outer[i].index;
    return messages;
}

struct extractor *extractor_new(const struct query *query, struct sink sink)
{
    struct extractor *extractor = memory_zeroed(1, sizeof *extractor);
    struct records *records = &extractor->records;
    extractor->sink = sink;
    records->query = query;
    extractor->messages = query->request.envelope ? new_messages(records) : NULL;
    new_thread_states(extractor);
    if (query->request.columns)
        records->found = column_list_add_thread(query->request.columns);
    records->width = query->slot_count;
    records->capacity =
        min_size(RECORDS_MAX, BATCH_RECORDS_MIN + BATCH_VALUES / (records->width + 1));
    records->values =
        memory_zeroed((records->capacity + 1) * records->width, sizeof *records->values);

    extractor->matcher = query->regex ? regex_matcher_new(query->regex) : NULL;
    extractor->uses = memory_zeroed(query->step_count, sizeof *extractor->uses);
    for (size_t i = 0; i < query->step_count; i++) {
        const struct modifier *modifier = query->steps[i].modifier;
        if (modifier)
            extractor->uses[i] =
                (struct modifier_use){modifier, query->steps[i].arguments, &records->arena,
                                      .cache = memory_zeroed(1, modifier->cache_size)};
    }
    return extractor;
}

static void free_buffers(struct extractor *extractor)
{
    buffer_free(&extractor->in_place.elements);
    buffer_free(&extractor->in_place.keys);
    buffer_free(&extractor->copied.elements);
    buffer_free(&extractor->copied.keys);
    const struct query *query = extractor->records.query;
    format_state_free(query->format->thread, extractor->records.thread);
    if (extractor->messages)
        format_state_free(query->request.envelope->thread, extractor->messages->thread);
}

void extractor_free(struct extractor *extractor)
{
    free_buffers(extractor);
    for (size_t i = 0; i < extractor->records.query->step_count; i++)
        free(extractor->uses[i].cache);
    free(extractor->uses);
    regex_matcher_free(extractor->matcher);
    arena_free(&extractor->records.arena);
    free(extractor->records.values);
    free(extractor->messages);
    free(extractor);
}

void extractor_set_name_values(struct extractor *extractor, const struct text *values)
{
    extractor->name_values = values;
}

/* Lists the records of the batch that the format has not rejected. */
static size_t list_live(struct extractor *extractor, size_t count)
{
    const struct records *records = &extractor->records;
    if (!records->has_gaps) {
        /* Rounding up lets the compiler store whole vectors. */
        for (size_t i = 0; i < (count + 7) / 8 * 8; i++)
            extractor->live[i] = (uint16_t)i;
        return count;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (records->spans[i].start != REJECTED)
            extractor->live[kept++] = (uint16_t)i;
    return kept;
}

bool records_submit(struct records *records, size_t count)
{
    struct extractor *extractor = extractor_of(records);
    assert(count <= records->capacity);
    extractor->live_count = list_live(extractor, count);
    extractor_fill_outer(extractor);
    extractor_run_steps(extractor);
    const bool goes_on = records->query->request.strict && records->tally->skipped
                             ? extractor_fail_strictly(extractor)
                             : KERNEL(extractor_join)(extractor);
    arena_clear(&records->arena);
    records->has_gaps = records->has_several = false;
    return goes_on && !extractor->has_failed;
}

bool extractor_flush(struct extractor *extractor, struct pending *pending)
{
    struct element_batch *batch = &pending->batch;
    assert(batch->count <= BATCH_MAX);
    struct error *error = &extractor->result->error;
    batch->element_text =
        pending == &extractor->copied ? buffer_padded(&pending->elements) : extractor->records.text;
    if (query_key_columns(extractor->records.query) && !batch->found)
        batch->key_text = buffer_padded(&pending->keys);

    const bool taken =
        batch_text_fits(pending->elements.size | pending->keys.size, error) &&
        (batch->count == 0 || extractor->sink.take(extractor->sink.context, batch, error));
    batch->count = pending->elements.size = pending->keys.size = 0;
    return taken;
}

/* With no fields and no steps, the lines are the elements. */
static bool take_whole_lines(struct extractor *extractor)
{
    const struct records *records = &extractor->records;
    struct line_cursor cursor = {records->text, records->query->request.line_rule, .trim = true};
    struct element_batch *batch = &extractor->in_place.batch;
    while (cursor.position < cursor.text.size) {
        batch->count = KERNEL(split_lines)(&cursor, batch->elements);
        records->tally->records += batch->count;
        if (!extractor_flush(extractor, &extractor->in_place))
            return false;
    }
    return true;
}

/* Moves what the modifiers have seen of times to the tally. With --by ts:day,ts:hour two of them
   see each time, so spelled_hours is the highest of their counts and not the sum. */
static void collect_times(struct extractor *extractor)
{
    struct timestamp_tally *times = &extractor->records.tally->times;
    uint64_t most = 0;
    for (size_t i = 0; i < extractor->records.query->step_count; i++) {
        struct modifier_use *use = &extractor->uses[i];
        if (!use->modifier)
            continue;
        most = use->times.spelled_hours > most ? use->times.spelled_hours : most;
        timestamp_tally_add(times, &use->times);
        use->times = (struct timestamp_tally){0};
        memset(use->cache, 0, use->modifier->cache_size);
    }
    times->spelled_hours = most;
}

/* Tells each modifier how its times are spelled. --time-format does not apply to an envelope's
   time, nor to a period that an earlier modifier gave, as in time:day:month. */
static void set_time_settings(struct extractor *extractor, int64_t written)
{
    const struct query *query = extractor->records.query;
    /* A day covers any zone that the writer's clock may be in. */
    const struct date limit = date_from_epoch(written + SECONDS_IN_DAY);
    for (size_t i = 0; i < query->step_count; i++) {
        struct time_settings *time = &extractor->uses[i].time;
        *time = (struct time_settings){
            .format = query->request.time_format, .has_zone = zone_is_chosen(), .limit = limit};
        const uint32_t field = query_field_of(query, query->steps[i].slot);
        if (query->format->describe_time && field < query->field_count)
            query->format->describe_time(query->plan, field, time);
        for (const struct query_step *step = query->steps; step < query->steps + i; step++)
            if (step->modifier && step->modifier->is_period && step->target == query->steps[i].slot)
                time->format = NULL;
        for (size_t outer = 0; outer < query->outer_count; outer++)
            if (query->outer[outer].is_envelopes && field == query_first_outer(query) + outer)
                time->format = NULL;
    }
}

/* Fails if the text is plainly in an envelope that the query lacks, such as a container's log. */
static bool check_envelopes(const struct query *query, struct text text, struct error *error)
{
    for (size_t i = 0; i < query->request.known_format_count; i++) {
        const struct format *other = query->request.known_formats[i];
        if (other->check_missing && other != query->request.envelope &&
            !other->check_missing(query, text, error))
            return false;
    }
    return true;
}

bool extractor_run(struct extractor *extractor, struct record_text text, struct extraction *result)
{
    struct records *records = &extractor->records;
    struct messages *messages = extractor->messages;
    struct tally *tally = &result->tally;
    *tally = (struct tally){0};
    result->failed_line = 0;
    extractor->result = result;
    extractor->first_skipped = extractor->first_malformed = SIZE_MAX;
    extractor->has_failed = false;
    records->text = extractor->input_text = text.text;
    records->notes = text.notes;
    records->input = text.input;
    records->input_index = text.input_index;
    records->tally = tally;
    if (text.text.size == 0 || (records->width == 0 && !records->found && !messages))
        return take_whole_lines(extractor);

    if (!check_envelopes(records->query, text.text, &result->error))
        return false;
    set_time_settings(extractor, text.written);
    if (messages)
        messages->text = text.text;
    const bool scanned = messages ? records->query->request.envelope->unwrap(messages)
                                  : records->query->format->scan(records);
    const bool in_place_taken = extractor_flush(extractor, &extractor->in_place);
    const bool copied_taken = extractor_flush(extractor, &extractor->copied);
    collect_times(extractor);
    extractor_number_flaws(extractor);
    if (text.text.size > LONG_TEXT) {
        free_buffers(extractor);
        new_thread_states(extractor);
    }
    return scanned && !extractor->has_failed && in_place_taken && copied_taken;
}
