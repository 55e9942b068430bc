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

/* Keeps each column's earliest place. Returns the size of the keys. */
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
            list->items[list->count - 1].is_listed |= column.is_listed;
        } else {
            list->items[list->count++] = column;
            name_bytes += column.key.size;
        }
    }
    return name_bytes;
}

/* The TAB that ends a key sorts before any byte that escaping leaves. */
static int by_text(const void *left, const void *right)
{
    return text_compare(*(const struct text *)left, *(const struct text *)right);
}

static void unite_keys(struct column_list *list, bool has_keys)
{
    size_t count = !has_keys;
    for (const struct found_columns *found = list->threads; found; found = found->next)
        count += found->key_count;
    list->keys = memory_zeroed(count + 1, sizeof *list->keys);
    struct text *next = list->keys;
    for (const struct found_columns *found = list->threads; found; found = found->next)
        for (size_t i = 0; i < found->key_count; i++)
            *next++ = found_columns_key(found, i);
    qsort(list->keys, count, sizeof *list->keys, by_text);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || !text_equal(list->keys[i], list->keys[list->key_count - 1]))
            list->keys[list->key_count++] = list->keys[i];

    for (struct found_columns *found = list->threads; found; found = found->next) {
        for (size_t i = 0; i < found->key_count; i++) {
            const struct text key = found_columns_key(found, i);
            const struct text *united =
                bsearch(&key, list->keys, list->key_count, sizeof key, by_text);
            found->keys[i].rank = (uint32_t)(united - list->keys);
        }
    }
}

static int compare_key_with_item(const void *column, const void *item)
{
    return compare_keys(column, *(const struct found_column *const *)item);
}

static int by_key_of_item(const void *left, const void *right)
{
    return compare_key_with_item(*(const struct found_column *const *)left, right);
}

static void add_up_filled(struct column_list *list)
{
    const size_t item_size = sizeof(struct found_column *);
    const struct found_column **sorted = memory_zeroed(list->count, item_size);
    for (size_t i = 0; i < list->count; i++)
        sorted[i] = &list->items[i];
    qsort(sorted, list->count, item_size, by_key_of_item);

    list->filled = memory_zeroed(list->key_count + 1, list->count * sizeof *list->filled);
    for (const struct found_columns *found = list->threads; found; found = found->next) {
        for (size_t i = 0; i < found->count; i++) {
            const struct found_column *own = &found->items[i];
            const struct found_column **item =
                bsearch(own, sorted, list->count, item_size, compare_key_with_item);
            for (size_t key = 0; item && key < min_size(own->filled_count, found->key_count); key++)
                list->filled[found->keys[key].rank * list->count + (size_t)(*item - list->items)] +=
                    own->filled[key];
        }
    }
    free(sorted);
}

bool column_list_gather(struct column_list *list, bool has_keys, struct error *error)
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
    if (listed == 0)
        return true;
    qsort(list->items, listed, sizeof *list->items, by_place);
    unite_keys(list, has_keys);
    add_up_filled(list);
    return true;
}

void column_list_free(struct column_list *list)
{
    for (struct found_columns *found = list->threads, *next; found; found = next) {
        next = found->next;
        found_columns_free(found);
    }
    free(list->items);
    free(list->keys);
    free(list->filled);
}
