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
        if (distinct == 0 || compare_keys(all[distinct - 1], column) != 0) {
            all[distinct++] = column;
            name_bytes += column->key.size;
        }
        column->earliest = all[distinct - 1];
        column->earliest->is_listed |= column->is_listed;
    }
    qsort(all, distinct, item_size, by_place);
    list->items = memory_zeroed(distinct + 1, sizeof *list->items);
    for (size_t i = 0; i < distinct; i++) {
        all[i]->row = list->count;
        if (all[i]->is_listed)
            list->items[list->count++] = *all[i];
    }
    free(all);
    return found_columns_fit(distinct, name_bytes);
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

static void add_up_filled(struct column_list *list)
{
    list->filled = memory_zeroed(list->key_count + 1, list->count * sizeof *list->filled);
    for (const struct found_columns *found = list->threads; found; found = found->next) {
        for (size_t i = 0; i < found->count; i++) {
            const struct found_column *own = &found->items[i];
            const size_t keys = min_size(own->filled_count, found->key_count);
            for (size_t key = 0; own->earliest->is_listed && key < keys; key++)
                list->filled[found->keys[key].rank * list->count + own->earliest->row] +=
                    own->filled[key];
        }
    }
}

bool column_list_gather(struct column_list *list, bool has_keys, struct error *error)
{
    for (const struct found_columns *found = list->threads; found; found = found->next)
        if (found->is_overfull)
            return found_columns_refuse(error);
    if (!unite_columns(list))
        return found_columns_refuse(error);
    if (list->count) {
        unite_keys(list, has_keys);
        add_up_filled(list);
    }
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
