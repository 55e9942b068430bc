/* Hashing many spans of one padded text at once. */
#ifndef PFCLI_HASH_SPANS_H
#define PFCLI_HASH_SPANS_H

#include "base/span.h"
#include "hash/murmur.h"
#include "simd/dispatch.h"

void hash_each(struct text text, const struct span spans[BATCH_ROOM], size_t count,
               uint64_t hashes[BATCH_ROOM]);
KERNEL_VARIANTS(hash_each);

/* Keeps the hashes that have none of the bits of `zeros`, in any order. Returns how many. */
size_t hash_set(struct text text, const struct span spans[BATCH_ROOM], size_t count, uint64_t zeros,
                uint64_t hashes[BATCH_ROOM]);
KERNEL_VARIANTS(hash_set);

#endif
