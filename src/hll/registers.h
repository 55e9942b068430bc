/* Loops over whole arrays of registers. A count of registers is a multiple of REGISTERS_STEP. */
#ifndef PFCLI_HLL_REGISTERS_H
#define PFCLI_HLL_REGISTERS_H

#include <stddef.h>

#include "hll/rank.h"
#include "simd/dispatch.h"

enum {
    REGISTERS_STEP = 1024
};

_Static_assert((1 << PRECISION_MIN) % REGISTERS_STEP == 0, "the loops take no partial step");

void add_hashes(uint8_t *registers, unsigned precision, const uint64_t *hashes, size_t count);
KERNEL_VARIANTS(add_hashes);

/* The same, for registers that are still filling or are out of the cache. */
void add_hashes_cold(uint8_t *registers, unsigned precision, const uint64_t *hashes, size_t count);
KERNEL_VARIANTS(add_hashes_cold);

/* The next four read `count` ranks, laid out as VIEW_BYTES or VIEW_PACKED. */

/* A byte below `zero` wraps to a high rank, so the highest rank alone validates a source. */
uint8_t highest_rank(const uint8_t *source, size_t count, uint8_t zero);
KERNEL_VARIANTS(highest_rank);
uint8_t highest_packed_rank(const uint8_t *source, size_t count);
KERNEL_VARIANTS(highest_packed_rank);

/* These raise each register to the source's rank. */
void merge_bytes(uint8_t *registers, const uint8_t *source, size_t count, uint8_t zero);
KERNEL_VARIANTS(merge_bytes);
void merge_packed(uint8_t *registers, const uint8_t *source, size_t count);
KERNEL_VARIANTS(merge_packed);

uint8_t lowest_rank(const uint8_t *registers, size_t count);
KERNEL_VARIANTS(lowest_rank);
void count_ranks(const uint8_t *registers, size_t count, uint32_t counts[RANK_COUNT]);
KERNEL_VARIANTS(count_ranks);

#endif
