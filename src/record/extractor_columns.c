/* Giving the sink a batch of elements for each column, for `pfcli columns`. */
#include <config.h>

#include "record/extractor_internal.h"

#include <assert.h>

#include "base/escape.h"
#include "record/found_columns.h"

/* The live records of a batch, sorted so that each key has one run of them. */
struct sorted_records {
    uint32_t keys[RECORDS_MAX];   /* by record */
    uint16_t places[RECORDS_MAX]; /* by record */
    struct {
        uint32_t key;
        uint32_t end;
    } runs[RECORDS_MAX];
    size_t run_count;
};

/* The fields of -f, or the groups of --regex, are columns like those that a format finds. */
static void give_outputs(struct extractor *extractor)
{
    struct records *records = &extractor->records;
    for (size_t output = 0; output < records->query->output_count; output++) {
        const uint32_t column = records_output_column(records, output);
        const uint32_t slot = records->query->outputs[output].element.items[0];
        for (size_t i = 0; i < extractor->live_count; i++)
            records_give(records, extractor->live[i], column,
                         values_of(records, extractor->live[i])[slot]);
    }
}

/* Gives their key to the pending elements from `first` on. */
static ALWAYS_INLINE void end_run(const struct extractor *extractor, struct pending *pending,
                                  size_t first, const struct found_column *column, uint32_t key)
{
    const size_t end = pending->batch.count;
    if (first == end)
        return;
    assert(key < column->filled_count);
    column->filled[key] += end - first;
    const struct text key_text = found_columns_key(extractor->records.found, key);
    if (key_text.size == 0)
        return;
    const size_t start = pending->keys.size;
    buffer_append(&pending->keys, key_text);
    buffer_append(&pending->keys, buffer_text(&column->key));
    const struct span span = {(uint32_t)start, (uint32_t)pending->keys.size};
    for (size_t i = first; i < end; i++)
        pending->batch.keys[i] = span;
}

/* Gives the sink the pending elements, which are all of one column. */
static bool flush_column(struct extractor *extractor, struct pending *pending, uint32_t number)
{
    pending->batch.column = number;
    pending->batch.key_text = buffer_text(&extractor->records.found->items[number].key);
    return pending->batch.count == 0 || extractor_flush(extractor, pending);
}

static void add_copy(struct pending *copied, struct text value)
{
    const size_t start = copied->elements.size;
    buffer_append(&copied->elements, value);
    copied->batch.elements[copied->batch.count++] =
        (struct span){(uint32_t)start, (uint32_t)copied->elements.size};
}

/* Keeps the values of the live records. */
static void drop_dead(struct found_column *column, const bool *is_live)
{
    size_t kept = 0;
    for (size_t i = 0; i < column->value_count; i++) {
        column->values[kept] = column->values[i];
        kept += is_live[column->values[i].record];
    }
    column->value_count = kept;
}

/* Adds values that have one column and one key to the pending elements. */
static ALWAYS_INLINE void add_run(struct extractor *extractor, const struct found_column *column,
                                  uint32_t key, const struct found_value *values,
                                  size_t value_count)
{
    const struct text text = extractor->records.text;
    struct element_batch *in_place = &extractor->in_place.batch;
    const size_t first = in_place->count;
    const size_t first_copied = extractor->copied.batch.count;
    size_t count = first;
    for (const struct found_value *at = values; at < values + value_count; at++) {
        const struct text value = {at->data, at->size};
        if (!UNLIKELY(!find_in_text(text, value, &in_place->elements[count])))
            count += value.size != 0;
        else if (value.size)
            add_copy(&extractor->copied, value);
    }
    in_place->count = count;
    end_run(extractor, &extractor->in_place, first, column, key);
    end_run(extractor, &extractor->copied, first_copied, column, key);
}

/* A key is spelled, hashed and found once for each run, so runs should be long. But a column that
   few records have must not cost a step for every record. */
static void add_by_key(struct extractor *extractor, const struct found_column *column,
                       const struct sorted_records *sorted)
{
    const struct found_value *const end = column->values + column->value_count;
    if (column->value_count < extractor->live_count / 4) {
        for (const struct found_value *at = column->values; at < end;) {
            const struct found_value *first = at;
            const uint32_t key = sorted->keys[first->record];
            while (at < end && sorted->keys[at->record] == key)
                at++;
            add_run(extractor, column, key, first, (size_t)(at - first));
        }
        return;
    }
    struct found_value values[RECORDS_MAX];
    if (column->value_count < extractor->live_count)
        memset(values, 0, extractor->live_count * sizeof *values);
    for (const struct found_value *at = column->values; at < end; at++)
        values[sorted->places[at->record]] = *at;
    for (size_t i = 0, start = 0; i < sorted->run_count; start = sorted->runs[i++].end)
        add_run(extractor, column, sorted->runs[i].key, values + start,
                sorted->runs[i].end - start);
}

/* Returns false if one of the key's values could not be read. */
static bool spell_key(struct buffer *spelling, struct slots key, const struct text *values)
{
    spelling->size = 0;
    for (size_t i = 0; i < key.count; i++) {
        const struct text value = values[key.items[i]];
        if (value.data == value_of_several)
            return false;
        escape_append(spelling, value.size ? value : text_of("-"));
        buffer_push(spelling, '\t');
    }
    return true;
}

/* Finds the key of each live record, and drops those whose key could not be read. */
static void number_keys(struct extractor *extractor, uint32_t *keys)
{
    const struct records *records = &extractor->records;
    struct found_columns *found = records->found;
    size_t kept = 0;
    for (size_t i = 0; i < extractor->live_count; i++) {
        const uint16_t record = extractor->live[i];
        if (!spell_key(&found->key, records->query->key, values_of(records, record)))
            continue;
        keys[record] = found_columns_number_key(found, buffer_text(&found->key));
        extractor->live[kept++] = record;
    }
    extractor->live_count = kept;
}

/* A counting sort. The runs are in the order in which their keys first come. */
static void sort_records(const struct extractor *extractor, struct sorted_records *sorted)
{
    struct found_key *keys = extractor->records.found->keys;
    sorted->run_count = 0;
    for (size_t i = 0; i < extractor->live_count; i++) {
        const uint32_t key = sorted->keys[extractor->live[i]];
        sorted->runs[sorted->run_count].key = key;
        sorted->run_count += keys[key].sorting++ == 0;
    }
    for (uint32_t i = 0, end = 0; i < sorted->run_count; i++) {
        struct found_key *key = &keys[sorted->runs[i].key];
        const uint32_t start = end;
        sorted->runs[i].end = end += key->sorting;
        key->sorting = start;
    }
    for (size_t i = 0; i < extractor->live_count; i++) {
        const uint16_t record = extractor->live[i];
        sorted->places[record] = (uint16_t)keys[sorted->keys[record]].sorting++;
    }
    for (size_t i = 0; i < sorted->run_count; i++)
        keys[sorted->runs[i].key].sorting = 0;
}

bool extractor_take_columns(struct extractor *extractor)
{
    struct found_columns *found = extractor->records.found;
    const bool has_keys = query_key_columns(extractor->records.query) > 0;
    struct sorted_records sorted;
    if (has_keys) {
        number_keys(extractor, sorted.keys);
        sort_records(extractor, &sorted);
    } else {
        found_columns_number_key(found, text_of(""));
    }
    give_outputs(extractor);
    bool is_live[RECORDS_MAX] = {0};
    for (size_t i = 0; i < extractor->live_count; i++)
        is_live[extractor->live[i]] = true;
    size_t first_dead = 0;
    while (first_dead < extractor->live_count && is_live[first_dead])
        first_dead++;

    bool goes_on = !found->is_overfull || found_columns_refuse(&extractor->result->error);
    for (uint32_t i = 0; i < found->count; i++) {
        struct found_column *column = &found->items[i];
        if (column->value_count == 0)
            continue;
        if (column->values[column->value_count - 1].record >= first_dead)
            drop_dead(column, is_live);
        column->is_listed |= column->value_count > 0;
        found_column_cover_keys(column, found->key_count);
        if (goes_on) {
            if (has_keys)
                add_by_key(extractor, column, &sorted);
            else
                add_run(extractor, column, 0, column->values, column->value_count);
            goes_on = flush_column(extractor, &extractor->in_place, i);
            goes_on = flush_column(extractor, &extractor->copied, i) && goes_on;
        }
        column->value_count = 0;
    }
    return goes_on;
}

struct span *records_column_room(struct records *records)
{
    const struct query *query = records->query;
    const bool all_count =
        !query->step_count && !query_key_columns(query) && !query->request.strict;
    return all_count ? extractor_of(records)->in_place.batch.elements : NULL;
}

void records_take_column(struct records *records, uint32_t column, size_t count)
{
    struct extractor *extractor = extractor_of(records);
    struct found_column *found = &records->found->items[column];
    const uint32_t key = found_columns_number_key(records->found, text_of(""));
    found_column_cover_keys(found, records->found->key_count);
    found->filled[key] += count;
    found->is_listed = true;
    extractor->in_place.batch.count = extractor->has_failed ? 0 : count;
    extractor->has_failed |= !flush_column(extractor, &extractor->in_place, column);
}
