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

void registers_add(uint8_t *registers, unsigned precision, const uint64_t *hashes, size_t count);
KERNEL_VARIANTS(registers_add);

/* The same, for registers that are still filling or are out of the cache. */
void registers_add_cold(uint8_t *registers, unsigned precision, const uint64_t *hashes,
                        size_t count);
KERNEL_VARIANTS(registers_add_cold);

static inline void registers_raise(uint8_t *registers, const uint32_t *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint8_t rank = entry_rank(entries[i]);
        uint8_t *held = &registers[entry_index(entries[i])];
        *held = *held > rank ? *held : rank;
    }
}

/* The next four read `count` ranks, laid out as VIEW_BYTES or VIEW_PACKED. */

/* A byte below `zero` wraps to a high rank, so the highest rank alone validates a source. */
uint8_t registers_highest(const uint8_t *source, size_t count, uint8_t zero);
KERNEL_VARIANTS(registers_highest);
uint8_t registers_highest_packed(const uint8_t *source, size_t count);
KERNEL_VARIANTS(registers_highest_packed);

/* These raise each register to the source's rank. */
void registers_merge(uint8_t *registers, const uint8_t *source, size_t count, uint8_t zero);
KERNEL_VARIANTS(registers_merge);
void registers_merge_packed(uint8_t *registers, const uint8_t *source, size_t count);
KERNEL_VARIANTS(registers_merge_packed);

uint8_t registers_lowest(const uint8_t *registers, size_t count);
KERNEL_VARIANTS(registers_lowest);
void registers_count_ranks(const uint8_t *registers, size_t count, uint32_t counts[RANK_COUNT]);
KERNEL_VARIANTS(registers_count_ranks);

#endif
