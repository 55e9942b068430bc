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

void top_table_make(struct top_table *result, const struct table *whole, size_t wanted)
{
    struct top top = {.wanted = wanted};
    for (size_t i = 0; i < whole->row_count; i++)
        top_offer(&top, &(struct top_entry){whole->rows[i], i});
    *result = (struct top_table){*whole, .rows = top_rows(&top)};
    result->table.rows = result->rows;
    result->table.row_count = top.count;
    result->table.extras = result->extras;

    result->values = memory_zeroed(whole->extra_count * top.count + 1, sizeof *result->values);
    result->shares = memory_zeroed(whole->extra_count * top.count + 1, sizeof *result->shares);
    for (size_t column = 0; column < whole->extra_count; column++) {
        const struct extra_column *extra = &whole->extras[column];
        uint64_t *values = result->values + column * top.count;
        double *shares = result->shares + column * top.count;
        for (size_t i = 0; i < top.count; i++) {
            if (extra->shares)
                shares[i] = extra->shares[top.entries[i].position];
            else
                values[i] = extra->values[top.entries[i].position];
        }
        result->extras[column] =
            (struct extra_column){extra->name, values, extra->shares ? shares : NULL};
    }
    free(top.entries);
}

void top_table_free(struct top_table *result)
{
    free(result->rows);
    free(result->values);
    free(result->shares);
}
