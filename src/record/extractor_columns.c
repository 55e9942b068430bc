/* Giving the sink a batch of elements for each column, for `pfcli columns`. */
#include <config.h>

#include "record/extractor_internal.h"

#include <assert.h>

#include "base/escape.h"
#include "record/found_columns.h"

enum {
    /* The fewest values for each key, on average, that are worth a batch of their own. */
    SHORTEST_RUN = 8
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

static struct span add_key(struct pending *pending, const struct found_columns *found,
                           uint32_t number, uint32_t key)
{
    const size_t start = pending->keys.size;
    buffer_append(&pending->keys, found_columns_key(found, key));
    buffer_append(&pending->keys, buffer_text(&found->items[number].key));
    return (struct span){(uint32_t)start, (uint32_t)pending->keys.size};
}

/* Gives the sink the pending elements, which all have one column and one key. */
static bool flush_run(struct extractor *extractor, struct pending *pending, uint32_t number,
                      uint32_t key)
{
    const struct found_columns *found = extractor->records.found;
    struct element_batch *batch = &pending->batch;
    const size_t count = batch->count;
    if (count == 0)
        return true;
    assert(key < found->items[number].filled_count);
    found->items[number].filled[key] += count;
    batch->column = number;
    batch->key_text = buffer_text(&found->items[number].key);
    if (query_key_columns(extractor->records.query)) {
        const struct span span = add_key(pending, found, number, key);
        for (size_t i = 0; i < count; i++)
            batch->keys[i] = span;
    }
    return extractor_flush(extractor, pending);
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

/* Takes values that have one column and one key. */
static bool take_run(struct extractor *extractor, uint32_t number, uint32_t key,
                     const struct found_value *values, size_t value_count)
{
    const struct text text = extractor->records.text;
    struct span *spans = extractor->in_place.batch.elements;
    size_t count = 0;
    for (const struct found_value *at = values; at < values + value_count; at++) {
        const struct text value = {at->data, at->size};
        if (!UNLIKELY(!find_in_text(text, value, &spans[count])))
            count += value.size != 0;
        else if (value.size)
            add_copy(&extractor->copied, value);
    }
    extractor->in_place.batch.count = count;
    const bool in_place_taken = flush_run(extractor, &extractor->in_place, number, key);
    return flush_run(extractor, &extractor->copied, number, key) && in_place_taken;
}

/* With few keys, sorting the values costs less than hashing and finding a key for each. */
static bool take_sorted_column(struct extractor *extractor, uint32_t number, const uint32_t *keys)
{
    const struct found_columns *found = extractor->records.found;
    const struct found_value *values = found->items[number].values;
    const size_t count = found->items[number].value_count;
    uint32_t ends[RECORDS_MAX / SHORTEST_RUN + 1] = {0};
    assert(count <= RECORDS_MAX && found->key_count < COUNT_OF(ends));
    for (size_t i = 0; i < count; i++)
        ends[keys[values[i].record] + 1]++;
    for (size_t key = 1; key < found->key_count; key++)
        ends[key] += ends[key - 1];
    struct found_value sorted[RECORDS_MAX];
    for (size_t i = 0; i < count; i++)
        sorted[ends[keys[values[i].record]]++] = values[i];

    for (uint32_t key = 0, start = 0; key < found->key_count; start = ends[key++])
        if (!take_run(extractor, number, key, sorted + start, ends[key] - start))
            return false;
    return true;
}

static bool take_keyed_column(struct extractor *extractor, uint32_t number, const uint32_t *keys)
{
    const struct found_columns *found = extractor->records.found;
    const struct found_column *column = &found->items[number];
    if (found->key_count <= column->value_count / SHORTEST_RUN)
        return take_sorted_column(extractor, number, keys);
    const struct pending *last_pending = NULL;
    uint32_t last_key = 0;
    const struct found_value *const end = column->values + column->value_count;
    for (const struct found_value *at = column->values; at < end; at++) {
        const struct text value = {at->data, at->size};
        if (value.size == 0)
            continue;
        struct pending *pending = &extractor->in_place;
        if (find_in_text(extractor->records.text, value,
                         &pending->batch.elements[pending->batch.count]))
            pending->batch.count++;
        else
            add_copy(pending = &extractor->copied, value);

        const uint32_t key = keys[at->record];
        struct span *span = &pending->batch.keys[pending->batch.count - 1];
        column->filled[key]++;
        *span = pending == last_pending && key == last_key ? span[-1]
                                                           : add_key(pending, found, number, key);
        last_pending = pending;
        last_key = key;
    }
    const bool in_place_taken = extractor_flush(extractor, &extractor->in_place);
    return extractor_flush(extractor, &extractor->copied) && in_place_taken;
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

bool extractor_take_columns(struct extractor *extractor)
{
    struct found_columns *found = extractor->records.found;
    const bool has_keys = query_key_columns(extractor->records.query) > 0;
    uint32_t keys[RECORDS_MAX];
    if (has_keys)
        number_keys(extractor, keys);
    else
        found_columns_number_key(found, text_of(""));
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
        goes_on =
            goes_on && (has_keys ? take_keyed_column(extractor, i, keys)
                                 : take_run(extractor, i, 0, column->values, column->value_count));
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
    struct element_batch *batch = &extractor->in_place.batch;
    batch->count = extractor->has_failed ? 0 : count;
    batch->column = column;
    batch->key_text = buffer_text(&found->key);
    extractor->has_failed |= !extractor_flush(extractor, &extractor->in_place);
}
