/* Loops over whole arrays of registers. */
#ifndef PFCLI_HLL_REGISTERS_H
#define PFCLI_HLL_REGISTERS_H

#include "hash/murmur.h"
#include "simd/dispatch.h"

enum {
    PACKED_REGISTERS_SIZE = REGISTER_COUNT * 6 / 8
};

void add_hashes(uint8_t registers[REGISTER_COUNT], const uint64_t *hashes, size_t count);
KERNEL_VARIANTS(add_hashes);

/* Raise each register to the source's rank, which is a byte less `zero`, or 6 bits packed as
   Redis packs them. False means a rank over RANK_MAX, and leaves the registers unusable. */
bool merge_bytes(uint8_t registers[REGISTER_COUNT], const uint8_t source[REGISTER_COUNT],
                 uint8_t zero);
KERNEL_VARIANTS(merge_bytes);
bool merge_packed(uint8_t registers[REGISTER_COUNT], const uint8_t source[PACKED_REGISTERS_SIZE]);
KERNEL_VARIANTS(merge_packed);

uint8_t lowest_rank(const uint8_t registers[REGISTER_COUNT]);
KERNEL_VARIANTS(lowest_rank);
void count_ranks(const uint8_t registers[REGISTER_COUNT], uint32_t counts[RANK_COUNT]);
KERNEL_VARIANTS(count_ranks);

#endif
