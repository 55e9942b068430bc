#include <config.h>

#include "resume/lookup.h"

#include <stdlib.h>

#include "base/memory.h"
#include "resume/state_file.h"

void lookup_append(struct lookup *lookup, uint64_t key, uint64_t value)
{
    lookup->items =
        memory_grow(lookup->items, &lookup->capacity, lookup->count + 1, sizeof *lookup->items);
    lookup->items[lookup->count++] = (struct lookup_item){key, value};
}

static int compare_keys(const void *left, const void *right)
{
    const struct lookup_item *a = left;
    const struct lookup_item *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static int compare_items(const void *left, const void *right)
{
    const struct lookup_item *a = left;
    const struct lookup_item *b = right;
    return a->key != b->key ? compare_keys(a, b) : (a->value > b->value) - (a->value < b->value);
}

void lookup_sort(struct lookup *lookup)
{
    if (lookup->count)
        qsort(lookup->items, lookup->count, sizeof *lookup->items, compare_items);
}

struct lookup_item *lookup_find(const struct lookup *lookup, uint64_t key)
{
    const struct lookup_item wanted = {.key = key};
    return lookup->count
               ? bsearch(&wanted, lookup->items, lookup->count, sizeof wanted, compare_keys)
               : NULL;
}

void lookup_encode(const struct lookup *lookup, struct buffer *out)
{
    state_file_append_number(out, lookup->count);
    for (size_t i = 0; i < lookup->count; i++) {
        state_file_append_number(out, lookup->items[i].key);
        state_file_append_number(out, lookup->items[i].value);
    }
}

void lookup_decode(struct lookup *lookup, struct text *text)
{
    for (uint64_t left = state_file_take_number(text); left && text->size; left--) {
        const uint64_t key = state_file_take_number(text);
        lookup_append(lookup, key, state_file_take_number(text));
    }
}

void lookup_free(struct lookup *lookup)
{
    free(lookup->items);
    *lookup = (struct lookup){0};
}
