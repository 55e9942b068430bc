/* Giving the sink a batch of elements for each column, for `pfcli columns`. */
#include <config.h>

#include "record/extractor_internal.h"

#include <assert.h>

#include "base/escape.h"
#include "record/found_columns.h"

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

/* Gives the sink the pending elements, which are all of one column. */
static bool flush_column(struct extractor *extractor, struct pending *pending, uint32_t number)
{
    pending->batch.found = extractor->records.found;
    pending->batch.column = number;
    pending->batch.key_text = buffer_text(&extractor->records.found->items[number].key);
    return pending->batch.count == 0 || extractor_flush(extractor, pending);
}

static void add_copy(struct pending *copied, struct text value, uint32_t key)
{
    const size_t start = copied->elements.size;
    buffer_append(&copied->elements, value);
    copied->batch.key_numbers[copied->batch.count] = key;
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

/* Makes the pending elements of a column's values. The keys are by record, or NULL. With
   keys, the sink counts the records. */
static ALWAYS_INLINE void add_values(struct extractor *extractor, struct found_column *column,
                                     const uint32_t *keys)
{
    const struct text text = extractor->records.text;
    struct element_batch *in_place = &extractor->in_place.batch;
    size_t count = 0;
    assert(in_place->count == 0 && extractor->copied.batch.count == 0);
    for (const struct found_value *at = column->values, *end = at + column->value_count; at < end;
         at++) {
        const struct text value = {at->data, at->size};
        const uint32_t key = keys ? keys[at->record] : 0;
        if (keys)
            in_place->key_numbers[count] = key;
        if (!UNLIKELY(!find_in_text(text, value, &in_place->elements[count])))
            count += value.size != 0;
        else if (value.size)
            add_copy(&extractor->copied, value, key);
    }
    in_place->count = count;
    if (!keys)
        column->filled += count + extractor->copied.batch.count;
}

/* Returns false if one of the key's values could not be read. */
static bool spell_key(struct buffer *spelling, struct slots key, const struct text *values)
{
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
static bool number_keys(struct extractor *extractor, uint32_t *keys)
{
    const struct records *records = &extractor->records;
    struct buffer *spelled = &extractor->copied.keys;
    struct element_batch *batch = &extractor->copied.batch;
    for (size_t i = 0; i < extractor->live_count; i++) {
        const uint16_t record = extractor->live[i];
        const size_t start = spelled->size;
        if (!spell_key(spelled, records->query->key, values_of(records, record)))
            continue;
        batch->keys[batch->count] = (struct span){(uint32_t)start, (uint32_t)spelled->size};
        extractor->live[batch->count++] = record;
    }
    extractor->live_count = batch->count;
    batch->key_text = buffer_padded(spelled);
    uint32_t numbers[RECORDS_MAX];
    struct error *error = &extractor->result->error;
    const bool is_numbered =
        batch_text_fits(spelled->size, error) &&
        extractor->sink.number_keys(extractor->sink.context, batch, numbers, error);
    for (size_t i = 0; is_numbered && i < batch->count; i++)
        keys[extractor->live[i]] = numbers[i];
    batch->count = spelled->size = 0;
    return is_numbered;
}

bool extractor_take_columns(struct extractor *extractor)
{
    struct found_columns *found = extractor->records.found;
    const bool has_keys = query_key_columns(extractor->records.query) > 0;
    uint32_t keys[RECORDS_MAX];
    bool goes_on = !has_keys || number_keys(extractor, keys);
    give_outputs(extractor);
    bool is_live[RECORDS_MAX] = {0};
    for (size_t i = 0; i < extractor->live_count; i++)
        is_live[extractor->live[i]] = true;
    size_t first_dead = 0;
    while (first_dead < extractor->live_count && is_live[first_dead])
        first_dead++;

    goes_on = goes_on && (!found->is_overfull || found_columns_refuse(&extractor->result->error));
    for (uint32_t i = 0; i < found->count; i++) {
        struct found_column *column = &found->items[i];
        if (column->value_count == 0)
            continue;
        if (column->values[column->value_count - 1].record >= first_dead)
            drop_dead(column, is_live);
        column->is_listed |= column->value_count > 0;
        if (goes_on) {
            if (has_keys)
                add_values(extractor, column, keys);
            else
                add_values(extractor, column, NULL);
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
    found->filled += count;
    found->is_listed = true;
    extractor->in_place.batch.count = extractor->has_failed ? 0 : count;
    extractor->has_failed |= !flush_column(extractor, &extractor->in_place, column);
}
