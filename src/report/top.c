#include <config.h>

#include "report/top.h"

#include <stdlib.h>

#include "base/memory.h"

static int compare_entries(const void *left, const void *right)
{
    const struct top_entry *a = left;
    const struct top_entry *b = right;
    if (a->row.estimate.count != b->row.estimate.count)
        return a->row.estimate.count > b->row.estimate.count ? -1 : 1;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return text_compare(a->row.label, b->row.label);
}

static void settle(struct top *top)
{
    if (top->count)
        qsort(top->entries, top->count, sizeof *top->entries, compare_entries);
    top->has_dropped |= top->count > top->wanted;
    top->count = min_size(top->count, top->wanted);
}

void top_offer(struct top *top, const struct top_entry *entry)
{
    if (top->has_dropped && compare_entries(entry, &top->entries[top->wanted - 1]) > 0)
        return;
    top->entries = memory_grow(top->entries, &top->capacity, top->count + 1, sizeof *entry);
    top->entries[top->count++] = *entry;
    if (top->count / 2 == top->wanted)
        settle(top);
}

struct row *top_rows(struct top *top)
{
    settle(top);
    struct row *rows = memory_zeroed(top->count + 1, sizeof *rows);
    for (size_t i = 0; i < top->count; i++)
        rows[i] = top->entries[i].row;
    return rows;
}

/* Copies the chosen runs of `step` items from an array that has one for each row, or is NULL. */
static void *gather(const struct top *top, size_t step, const void *items, size_t item_size)
{
    if (!items)
        return NULL;
    const size_t size = step * item_size;
    uint8_t *chosen = memory_zeroed(top->count + 1, size);
    for (size_t i = 0; i < top->count; i++)
        memcpy(chosen + i * size, (const uint8_t *)items + top->entries[i].position * size, size);
    return chosen;
}

void top_table_make(struct top_table *result, const struct table *whole, size_t wanted)
{
    const size_t step = table_rows_per_label(whole);
    struct top top = {.wanted = wanted};
    for (size_t i = 0; i < whole->row_count / step; i++)
        top_offer(&top, &(struct top_entry){whole->rows[i * step], i});
    settle(&top);
    *result =
        (struct top_table){*whole, .rows = gather(&top, step, whole->rows, sizeof(struct row))};
    result->table.rows = result->rows;
    result->table.row_count = top.count * step;
    result->table.extras = result->extras;

    for (size_t i = 0; i < whole->extra_count; i++) {
        const struct extra_column *from = &whole->extras[i];
        struct extra_column *to = &result->extras[i];
        void **numbers = &result->numbers[i];
        to->name = from->name;
        if (from->estimates)
            to->estimates = *numbers = gather(&top, step, from->estimates, sizeof *to->estimates);
        else if (from->shares)
            to->shares = *numbers = gather(&top, step, from->shares, sizeof *to->shares);
        else
            to->values = *numbers = gather(&top, step, from->values, sizeof *to->values);
    }
    free(top.entries);
}

void top_table_free(struct top_table *result)
{
    free(result->rows);
    for (size_t i = 0; i < result->table.extra_count; i++)
        free(result->numbers[i]);
}
