/* Giving the sink a batch of elements for each column, when fields are counted apart. */
#include <config.h>

#include "record/extractor_internal.h"

#include "record/found_columns.h"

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

static bool flush_column(struct extractor *extractor, struct pending *pending, uint32_t number)
{
    struct found_column *column = &extractor->records.found->items[number];
    column->filled += pending->batch.count;
    pending->batch.column = number;
    pending->batch.key_text = buffer_text(&column->key);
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

static bool take_column(struct extractor *extractor, uint32_t number)
{
    struct found_column *column = &extractor->records.found->items[number];
    const struct text text = extractor->records.text;
    struct span *spans = extractor->in_place.batch.elements;
    size_t count = 0;
    const struct found_value *const end = column->values + column->value_count;
    for (const struct found_value *at = column->values; at < end; at++) {
        const struct text value = {at->data, at->size};
        if (!UNLIKELY(!find_in_text(text, value, &spans[count])))
            count += value.size != 0;
        else if (value.size)
            add_copy(&extractor->copied, value);
    }
    column->is_listed |= column->value_count > 0;
    extractor->in_place.batch.count = count;
    const bool in_place_taken = flush_column(extractor, &extractor->in_place, number);
    return flush_column(extractor, &extractor->copied, number) && in_place_taken;
}

bool extractor_take_columns(struct extractor *extractor)
{
    struct found_columns *found = extractor->records.found;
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
        goes_on = goes_on && take_column(extractor, i);
        column->value_count = 0;
    }
    return goes_on;
}
