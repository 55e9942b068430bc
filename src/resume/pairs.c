#include <config.h>

#include "resume/pairs.h"

#include <stdlib.h>

#include "base/memory.h"
#include "resume/state_file.h"

void pairs_append(struct pairs *pairs, uint64_t key, uint64_t value)
{
    pairs->items =
        memory_grow(pairs->items, &pairs->capacity, pairs->count + 1, sizeof *pairs->items);
    pairs->items[pairs->count++] = (struct pair){key, value};
}

static int compare_keys(const void *left, const void *right)
{
    const struct pair *a = left;
    const struct pair *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static int compare_pairs(const void *left, const void *right)
{
    const struct pair *a = left;
    const struct pair *b = right;
    return a->key != b->key ? compare_keys(a, b) : (a->value > b->value) - (a->value < b->value);
}

void pairs_sort(struct pairs *pairs)
{
    if (pairs->count)
        qsort(pairs->items, pairs->count, sizeof *pairs->items, compare_pairs);
}

struct pair *pairs_find(const struct pairs *pairs, uint64_t key)
{
    const struct pair wanted = {.key = key};
    return pairs->count ? bsearch(&wanted, pairs->items, pairs->count, sizeof wanted, compare_keys)
                        : NULL;
}

void pairs_encode(const struct pairs *pairs, struct buffer *out)
{
    state_file_append_number(out, pairs->count);
    for (size_t i = 0; i < pairs->count; i++) {
        state_file_append_number(out, pairs->items[i].key);
        state_file_append_number(out, pairs->items[i].value);
    }
}

void pairs_decode(struct pairs *pairs, struct text *text)
{
    for (uint64_t left = state_file_take_number(text); left && text->size; left--) {
        const uint64_t key = state_file_take_number(text);
        pairs_append(pairs, key, state_file_take_number(text));
    }
}

void pairs_free(struct pairs *pairs)
{
    free(pairs->items);
    *pairs = (struct pairs){0};
}
