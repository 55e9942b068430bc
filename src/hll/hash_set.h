/* A set of 64-bit hashes: an open table whose buckets are each compared as one vector.

   Anyone can make elements with any hashes, so a hash's bucket comes from a multiplier that each
   process draws at random. Nothing that a set gives out depends on it. */
#ifndef PFCLI_HLL_HASH_SET_H
#define PFCLI_HLL_HASH_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "simd/dispatch.h"

enum {
    BUCKET_BITS = 3,
    BUCKET_SLOTS = 1 << BUCKET_BITS,
};

/* All zero is an empty set. The number of slots follows from the most hashes that it has held. */
struct hash_set {
    uint64_t *slots; /* 0 is a free one; a bucket fills from its start, and spills into the next */
    uint32_t count;  /* with the hash 0 */
    uint8_t slot_bits;
    bool has_zero;
};

/* It is odd, and is set before any table has more than one bucket. */
extern uint64_t hash_set_multiplier;

static inline size_t hash_set_slots(const struct hash_set *set)
{
    return set->slots ? (size_t)1 << set->slot_bits : 0;
}

/* The first slot of the hash's bucket, in a table of more than one. */
static inline size_t hash_set_home(uint64_t hash, uint64_t multiplier, unsigned slot_bits)
{
    return (size_t)(hash * multiplier >> (64 - slot_bits)) & ~(size_t)(BUCKET_SLOTS - 1);
}

/* Stops at a new hash that would make more than `limit`. Returns how many it has dealt with. */
size_t hash_set_add(struct hash_set *set, const uint64_t *hashes, size_t count, size_t limit);

bool hash_set_has(const struct hash_set *set, uint64_t hash);

/* The set must have the hash. It keeps its slots. */
void hash_set_remove(struct hash_set *set, uint64_t hash);

/* How many hashes the two have in common, leaving out those of `except`. */
size_t hash_set_count_shared(const struct hash_set *a, const struct hash_set *b,
                             const struct hash_set *except);

struct hash_set hash_set_copy(const struct hash_set *set);
void hash_set_free(const struct hash_set *set);

/* How many hashes the set can hold before it must grow. */
size_t hash_set_room(const struct hash_set *set);

/* Gives the hashes a batch at a time, in an order that fills another table evenly. */
struct hash_set_walk {
    const struct hash_set *set;
    size_t step;
    size_t count;
    uint64_t hashes[64 * BUCKET_SLOTS];
};

void hash_set_walk_start(struct hash_set_walk *walk, const struct hash_set *set);
bool hash_set_walk_next(struct hash_set_walk *walk);

/* All the hashes, rising. The caller frees the array. */
uint64_t *hash_set_list(const struct hash_set *set);

/* The next two serve hash_set.c, for tables of more than one bucket. */

/* Stops at a new hash that would make more than `room`, and returns how many it has dealt with. */
size_t hash_set_table_add(struct hash_set *set, const uint64_t *hashes, size_t count, size_t room);
KERNEL_VARIANTS(hash_set_table_add);

/* Puts the hashes of some old slots, which it reorders, into a table that lacks them. `fills` has
   the number of hashes in each bucket of the table. */
void hash_set_table_refill(const struct hash_set *set, uint8_t *fills, uint64_t *old,
                           size_t old_count);
KERNEL_VARIANTS(hash_set_table_refill);

#endif
