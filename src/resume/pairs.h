/* Lists that lead from one number to another, as from the fingerprint of a name to that of a
   content. */
#ifndef PFCLI_RESUME_PAIRS_H
#define PFCLI_RESUME_PAIRS_H

#include "base/buffer.h"

struct pair {
    uint64_t key;
    uint64_t value;
};

/* All zero is an empty list. */
struct pairs {
    struct pair *items;
    size_t count;
    size_t capacity;
};

void pairs_append(struct pairs *pairs, uint64_t key, uint64_t value);

/* By key, and then by value. */
void pairs_sort(struct pairs *pairs);

/* In a sorted list, returns a pair with that key, or NULL. */
struct pair *pairs_find(const struct pairs *pairs, uint64_t key);

void pairs_encode(const struct pairs *pairs, struct buffer *out);

/* Appends the list that the text starts with, and moves the text past it. */
void pairs_decode(struct pairs *pairs, struct text *text);

/* Leaves an empty list. */
void pairs_free(struct pairs *pairs);

#endif
