#include <config.h>

#include "record/column_list.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"

struct found_columns *column_list_add_thread(struct column_list *list)
{
    struct found_columns *found = memory_zeroed(1, sizeof *found);
    found->next = atomic_exchange(&list->threads, found);
    return found;
}

static int compare_keys(const struct found_column *a, const struct found_column *b)
{
    return text_compare(buffer_text(&a->key), buffer_text(&b->key));
}

static int by_place(const void *left, const void *right)
{
    const struct found_column *a = left;
    const struct found_column *b = right;
    const int order = column_place_compare(a->place, b->place);
    return order ? order : compare_keys(a, b);
}

static int by_key(const void *left, const void *right)
{
    const int order = compare_keys(left, right);
    return order ? order : by_place(left, right);
}

/* Keeps each column's earliest place, and adds up the rest. Returns the size of the keys. */
static size_t unite_threads(struct column_list *list)
{
    size_t count = 0;
    for (const struct found_columns *found = list->threads; found; found = found->next) {
        list->items = memory_resize(list->items, count + found->count + 1, sizeof *list->items);
        for (size_t i = 0; i < found->count; i++)
            list->items[count++] = found->items[i];
    }
    if (count)
        qsort(list->items, count, sizeof *list->items, by_key);

    size_t name_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const struct found_column column = list->items[i];
        if (list->count && compare_keys(&list->items[list->count - 1], &column) == 0) {
            list->items[list->count - 1].filled += column.filled;
            list->items[list->count - 1].is_listed |= column.is_listed;
        } else {
            list->items[list->count++] = column;
            name_bytes += column.key.size;
        }
    }
    return name_bytes;
}

bool column_list_gather(struct column_list *list, struct error *error)
{
    for (const struct found_columns *found = list->threads; found; found = found->next)
        if (found->is_overfull)
            return found_columns_refuse(error);
    const size_t name_bytes = unite_threads(list);
    if (!found_columns_fit(list->count, name_bytes))
        return found_columns_refuse(error);
    size_t listed = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].is_listed)
            list->items[listed++] = list->items[i];
    list->count = listed;
    if (listed)
        qsort(list->items, listed, sizeof *list->items, by_place);
    return true;
}

void column_list_free(struct column_list *list)
{
    for (struct found_columns *found = list->threads, *next; found; found = next) {
        next = found->next;
        found_columns_free(found);
    }
    free(list->items);
}
