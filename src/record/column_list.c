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

/* These two sort pointers to columns. */
static int by_place(const void *left, const void *right)
{
    const struct found_column *a = *(struct found_column *const *)left;
    const struct found_column *b = *(struct found_column *const *)right;
    const int order = column_place_compare(a->place, b->place);
    return order ? order : compare_keys(a, b);
}

static int by_key(const void *left, const void *right)
{
    const int order =
        compare_keys(*(struct found_column *const *)left, *(struct found_column *const *)right);
    return order ? order : by_place(left, right);
}

/* Lists each column once, at its earliest place in any thread. Returns whether they all fit. */
static bool unite_columns(struct column_list *list)
{
    const size_t item_size = sizeof(struct found_column *);
    struct found_column **all = memory_zeroed(1, item_size);
    size_t count = 0;
    for (const struct found_columns *found = list->threads; found; found = found->next) {
        all = memory_resize(all, count + found->count + 1, item_size);
        for (size_t i = 0; i < found->count; i++)
            all[count++] = &found->items[i];
    }
    qsort(all, count, item_size, by_key);

    size_t distinct = 0;
    size_t name_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        struct found_column *column = all[i];
        struct found_column *earliest = distinct ? all[distinct - 1] : NULL;
        if (earliest && compare_keys(earliest, column) == 0) {
            earliest->is_listed |= column->is_listed;
            earliest->filled += column->filled;
        } else {
            all[distinct++] = column;
            name_bytes += column->key.size;
        }
    }
    qsort(all, distinct, item_size, by_place);
    list->items = memory_zeroed(distinct + 1, sizeof *list->items);
    for (size_t i = 0; i < distinct; i++)
        if (all[i]->is_listed)
            list->items[list->count++] = *all[i];
    free(all);
    return found_columns_fit(distinct, name_bytes);
}

bool column_list_gather(struct column_list *list, struct error *error)
{
    for (const struct found_columns *found = list->threads; found; found = found->next)
        if (found->is_overfull)
            return found_columns_refuse(error);
    return unite_columns(list) || found_columns_refuse(error);
}

void column_list_free(struct column_list *list)
{
    for (struct found_columns *found = list->threads, *next; found; found = next) {
        next = found->next;
        found_columns_free(found);
    }
    free(list->items);
}
