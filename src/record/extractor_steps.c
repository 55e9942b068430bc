/* A query's steps, each over a whole batch. Each returns how many records it leaves. */
#include <config.h>

#include "record/extractor_internal.h"

#include <assert.h>

/* Notes the record's first value that cannot be read, for skip_unread(). */
static void note_unread(struct extractor *extractor, uint16_t record, const char *start,
                        struct text shown, const char *end)
{
    if (!extractor->unread[record].start)
        extractor->unread[record] = (struct skip){start, shown, end, .is_malformed = true};
    extractor->has_unread = true;
}

/* Skips the records that have an unread value. If fields are counted apart, only that value is
   lost, unless a filter needed it. */
static size_t skip_unread(struct extractor *extractor, bool is_unjudged)
{
    if (!extractor->has_unread)
        return extractor->live_count;
    const struct query *query = extractor->records.query;
    const bool is_partial =
        !is_unjudged && (query->output_count > 1 || query->request.finds_fields);
    size_t kept = 0;
    for (size_t i = 0; i < extractor->live_count; i++) {
        const uint16_t record = extractor->live[i];
        struct skip skip = extractor->unread[record];
        skip.is_unjudged = is_unjudged;
        skip.is_partial = is_partial;
        if (skip.start)
            extractor_skip(extractor, extractor->records.spans[record], skip);
        if (!skip.start || is_partial)
            extractor->live[kept++] = record;
    }
    memset(extractor->unread, 0, extractor->records.capacity * sizeof *extractor->unread);
    extractor->has_unread = false;
    return kept;
}

static bool has_digit(struct text value)
{
    for (size_t i = 0; i < value.size; i++)
        if (is_digit(value.data[i]))
            return true;
    return false;
}

/* For --where 'ts>=2026-11' the query adds a modifier without a name, which reads ts as a time. A
   value that it cannot read may be a period such as 2026-12, so it goes on to the comparison as it
   is, unless the modifier knows what is wrong with it. */
static bool is_left_to_comparison(const struct modifier_use *use, struct text value)
{
    return !use->modifier->name && !(use->complaint_end && has_digit(value));
}

/* A value that cannot be read becomes value_of_several, which is empty and passes every filter. */
static size_t modify(struct extractor *extractor, size_t step_index)
{
    const struct records *records = &extractor->records;
    const struct query_step *step = &records->query->steps[step_index];
    const struct modifier *modifier = step->modifier;
    struct modifier_use *use = &extractor->uses[step_index];
    assert(step->slot < step->target && step->target < records->width);
    use->previous = (struct text){0};
    for (size_t i = 0; i < extractor->live_count; i++) {
        const uint16_t record = extractor->live[i];
        struct text *values = values_of(records, record);
        values[step->target] = values[step->slot];
        if (values[step->slot].size == 0 || modifier->apply(use, &values[step->target]) ||
            is_left_to_comparison(use, values[step->slot]))
            continue;
        note_unread(extractor, record, modifier->complaint, values[step->slot],
                    use->complaint_end ? use->complaint_end : modifier->complaint_end);
        values[step->target] = (struct text){value_of_several, 0};
    }
    return extractor->live_count;
}

/* An empty value is within no bound, nor is a word such as "never" in place of a date. */
static size_t compare(struct extractor *extractor, const struct query_step *step)
{
    const struct records *records = &extractor->records;
    const struct bound *bound = &step->condition->bound;
    struct text previous = {0};
    enum bound_outcome outcome = BOUND_UNREADABLE;
    bool is_unread = false;
    size_t kept = 0;
    for (size_t i = 0; i < extractor->live_count; i++) {
        const uint16_t record = extractor->live[i];
        const struct text value = values_of(records, record)[step->slot];
        /* A modifier gives neighbours in one period the same pointer, so one test serves them. */
        if (value.data != previous.data || value.size != previous.size) {
            outcome = bound_test(bound, value);
            is_unread = outcome == BOUND_UNREADABLE && value.data &&
                        (bound->is_time ? has_digit(value) : value.size > 0);
        }
        previous = value;
        if (UNLIKELY(is_unread))
            note_unread(extractor, record, "--where cannot compare '", value,
                        bound->is_time
                            ? "', which is no date in a usual spelling; see --time-format"
                            : "', which is no plain number such as 1200 or -0.5");
        extractor->live[kept] = record;
        kept += (outcome == BOUND_HOLDS) | is_unread | (value.data == value_of_several);
    }
    records->tally->filtered += extractor->live_count - kept;
    return kept;
}

/* A record with several values in the slot passes, and is skipped if no other filter drops it. */
static size_t filter(struct extractor *extractor, const struct query_step *step)
{
    const struct records *records = &extractor->records;
    static const uint8_t empty[TEXT_PADDING];
    const size_t count = extractor->live_count;
    struct text values[RECORDS_MAX];
    bool passes[RECORDS_MAX];
    if (count == 0)
        return 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = values_of(records, extractor->live[i])[step->slot];
        if (values[i].size == 0 && values[i].data != value_of_several)
            values[i].data = empty;
    }
    KERNEL(condition_test)(step->condition, values, count, passes);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        extractor->live[kept] = extractor->live[i];
        kept += passes[i] | (values[i].data == value_of_several);
    }
    records->tally->filtered += extractor->live_count - kept;
    return kept;
}

/* A pattern sees the blanks at a line's ends, as it would in grep. */
static struct text whole_record(struct extractor *extractor, struct span line)
{
    const struct records *records = &extractor->records;
    const struct text text = records->text;
    if (records->query->format->traits & FORMAT_SHARES_LINES)
        return span_text(text.data, line);
    if (records->messages)
        return span_text(text.data,
                         records->messages->spans[extractor_message_at(extractor, line.start)]);
    while (line.start && is_blank(text.data[line.start - 1]))
        line.start--;
    while (is_blank(text.data[line.end]))
        line.end++;
    return span_text(text.data, line);
}

static size_t match(struct extractor *extractor, const struct query_step *step)
{
    struct records *records = &extractor->records;
    size_t kept = 0;
    for (size_t i = 0; i < extractor->live_count; i++) {
        const uint16_t record = extractor->live[i];
        struct text *values = values_of(records, record);
        struct text subject = step->slot == SLOT_OF_RECORD
                                  ? whole_record(extractor, records->spans[record])
                                  : values[step->slot];
        const bool has_several = subject.data == value_of_several;
        subject.data = subject.data ? subject.data : records->text.data;
        const enum match outcome = has_several ? MATCH_FOUND
                                               : regex_matcher_match(extractor->matcher, subject,
                                                                     &extractor->result->error);
        if (outcome == MATCH_FAILED) {
            extractor->has_failed = !records_fail(records, records->spans[record].start,
                                                  extractor->result->error.message);
            break;
        }
        records->tally->filtered += outcome == MATCH_NONE;
        if (outcome == MATCH_NONE)
            continue;
        for (uint32_t group = 0; group < records->query->group_count; group++)
            values[step->target + group] =
                has_several ? subject
                            : text_trim(regex_matcher_group(extractor->matcher, subject, group));
        extractor->live[kept++] = record;
    }
    return kept;
}

static void note_several(struct extractor *extractor, uint32_t field)
{
    const struct records *records = &extractor->records;
    for (size_t i = 0; i < extractor->live_count; i++)
        if (values_of(records, extractor->live[i])[field].data == value_of_several)
            note_unread(
                extractor, extractor->live[i], "its field '",
                query_field_name(records->query, field),
                "' is an array of several values; add .* to its name to make a record of each");
}

/* Values are trimmed, so one of tabs alone is an open range of empty columns. */
static bool is_only_tabs(struct text value)
{
    size_t tabs = 0;
    while (tabs < value.size && value.data[tabs] == '\t')
        tabs++;
    return tabs == value.size;
}

/* Skips the record unless it has all of the element's fields, and something in one of them. */
static bool check_element(struct extractor *extractor, uint16_t record)
{
    const struct records *records = &extractor->records;
    const struct query *query = records->query;
    const struct slots element = query->outputs->element;
    const struct span span = records->spans[record];
    bool is_filled = element.count == 0 && (query->request.line_rule != LINES_TEXT ||
                                            text_trim(span_text(records->text.data, span)).size);
    for (size_t i = 0; i < element.count; i++) {
        const struct text value = values_of(records, record)[element.items[i]];
        if (!value.data) {
            const struct text name =
                query_field_name(query, query_field_of(query, element.items[i]));
            extractor_skip(extractor, span, (struct skip){"it has no field '", name, .end = "'"});
            return false;
        }
        is_filled |= !is_only_tabs(value);
    }
    if (!is_filled)
        extractor_skip(extractor, span, (struct skip){.start = "what -f chooses is empty"});
    return is_filled;
}

/* Nearly always each value has something in it, which one pass over each slot shows. */
static bool are_all_filled(const struct extractor *extractor, struct slots element)
{
    const struct records *records = &extractor->records;
    bool has_gap = element.count == 0;
    for (size_t column = 0; column < element.count; column++) {
        const uint32_t slot = element.items[column];
        has_gap |= slot < records->query->field_count && records->query->fields[slot].is_open_range;
        const struct text *value = records->values + slot;
#pragma GCC unroll 4
        for (size_t i = 0; i < extractor->live_count; i++)
            if (value[extractor->live[i] * records->width].size == 0)
                return false;
    }
    return !has_gap;
}

static size_t require_element(struct extractor *extractor)
{
    extractor->live_count = skip_unread(extractor, false);
    if (are_all_filled(extractor, extractor->records.query->outputs->element))
        return extractor->live_count;
    size_t kept = 0;
    for (size_t i = 0; i < extractor->live_count; i++)
        if (check_element(extractor, extractor->live[i]))
            extractor->live[kept++] = extractor->live[i];
    return kept;
}

static size_t run_step(struct extractor *extractor, size_t index)
{
    const struct query_step *step = &extractor->records.query->steps[index];
    if (step->kind == STEP_MODIFY)
        return modify(extractor, index);
    if (step->kind == STEP_MATCH)
        return match(extractor, step);
    if (step->kind == STEP_REQUIRE)
        return require_element(extractor);
    return step->condition->is_bound ? compare(extractor, step) : filter(extractor, step);
}

/* Runs the filters on the record alone, in the spare place after the batch. Its fields are unknown,
   so they are set to value_of_several, which passes every filter. */
bool extractor_filters_out(struct extractor *extractor, struct span record)
{
    struct records *records = &extractor->records;
    const struct query *query = records->query;
    if (query->filter_steps == 0)
        return false;
    assert(records->capacity <= RECORDS_MAX);
    const uint16_t spare = (uint16_t)records->capacity;
    records->spans[spare] = record;
    for (size_t field = 0; field < query->field_count; field++)
        values_of(records, spare)[field] = (struct text){value_of_several, 0};
    extractor->live[0] = spare;
    extractor->live_count = 1;
    extractor_fill_outer(extractor);
    for (size_t i = 0; i < query->filter_steps; i++)
        extractor->live_count = run_step(extractor, i);
    extractor->unread[spare].start = NULL;
    return extractor->live_count == 0;
}

void extractor_run_steps(struct extractor *extractor)
{
    const struct query *query = extractor->records.query;
    const bool has_several = extractor->records.has_several;
    for (size_t i = 0; i < query->filter_steps; i++) {
        const uint32_t slot = query->steps[i].slot;
        if (has_several && slot < query->field_count)
            note_several(extractor, slot);
        extractor->live_count = run_step(extractor, i);
    }
    extractor->live_count = skip_unread(extractor, true);

    for (uint32_t field = 0; has_several && field < query->field_count; field++)
        note_several(extractor, field);
    for (size_t i = query->filter_steps; i < query->step_count; i++)
        extractor->live_count = run_step(extractor, i);
    extractor->live_count = skip_unread(extractor, false);
}
