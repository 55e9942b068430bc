/* Lists that lead from one number to another, as from the fingerprint of a name to that of a
   content. */
#ifndef PFCLI_RESUME_LOOKUP_H
#define PFCLI_RESUME_LOOKUP_H

#include "base/buffer.h"

struct lookup_item {
    uint64_t key;
    uint64_t value;
};

/* All zero is an empty list. */
struct lookup {
    struct lookup_item *items;
    size_t count;
    size_t capacity;
};

void lookup_append(struct lookup *lookup, uint64_t key, uint64_t value);

/* By key, and then by value. */
void lookup_sort(struct lookup *lookup);

/* In a sorted list, returns an item with that key, or NULL. */
struct lookup_item *lookup_find(const struct lookup *lookup, uint64_t key);

void lookup_encode(const struct lookup *lookup, struct buffer *out);

/* Appends the list that the text starts with, and moves the text past it. */
void lookup_decode(struct lookup *lookup, struct text *text);

/* Leaves an empty list. */
void lookup_free(struct lookup *lookup);

#endif
