/* Masks with a bit for each byte of a block, the first byte lowest. Examples in this folder draw
   a mask under its text, so that its lowest bit is on the left. */
#ifndef PFCLI_SIMD_BITS_H
#define PFCLI_SIMD_BITS_H

#include <stddef.h>
#include <stdint.h>

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

enum {
    BLOCK_SIZE = 64
};

/* Moves the four 6-bit fields in the low 24 bits of a word, or of each word in a vector, to a
   byte each. The fields 1, 2, 3 and 4 are 0x103081, which becomes 0x04030201. */
#define SPREAD_SIXES(word)                                                                         \
    (((word)&0x3f) | ((word) << 2 & 0x3f00) | ((word) << 4 & 0x3f0000) | ((word) << 6 & 0x3f000000))

/* Undoes SPREAD_SIXES. */
#define JOIN_SIXES(word)                                                                           \
    (((word)&0x3f) | ((word) >> 2 & 0xfc0) | ((word) >> 4 & 0x3f000) | ((word) >> 6 & 0xfc0000))

static ALWAYS_INLINE uint32_t mask_count(uint64_t mask)
{
    return (uint32_t)__builtin_popcountll(mask);
}

/* The position of the lowest set bit, or BLOCK_SIZE for an empty mask. */
static ALWAYS_INLINE uint32_t mask_first(uint64_t mask)
{
#if defined(__BMI__) && defined(__x86_64__)
    return (uint32_t)__builtin_ia32_tzcnt_u64(mask);
#else
    return mask ? (uint32_t)__builtin_ctzll(mask) : BLOCK_SIZE;
#endif
}

/* The position of the highest set bit. The mask must not be empty. */
static ALWAYS_INLINE uint32_t mask_last(uint64_t mask)
{
    return BLOCK_SIZE - 1 - (uint32_t)__builtin_clzll(mask);
}

/* Subtracting 1 clears the lowest set bit and sets those under it: 0x58 & 0x57 is 0x50. */
static ALWAYS_INLINE uint64_t mask_without_first(uint64_t mask)
{
    return mask & (mask - 1);
}

static ALWAYS_INLINE uint64_t mask_without_firsts(uint64_t mask, uint32_t count)
{
    for (; count; count--)
        mask = mask_without_first(mask);
    return mask;
}

/* The mask of the first `count` bytes, which is all of them for BLOCK_SIZE or more. */
static ALWAYS_INLINE uint64_t mask_below(size_t count)
{
    return count < BLOCK_SIZE ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* Moves each bit to the next byte. `carry` takes the last one from block to block. */
static ALWAYS_INLINE uint64_t mask_next_byte(uint64_t mask, uint64_t *carry)
{
    const uint64_t moved = mask << 1 | *carry;
    *carry = mask >> 63;
    return moved;
}

/* This is mask_positions() for CPUs that have no instruction for it. It stores 2 positions and
   then 10 at a time, whether or not that many bits are left, because a loop that stopped at the
   last bit would be mispredicted in most blocks. */
static ALWAYS_INLINE size_t mask_positions_stepwise(uint32_t *out, uint64_t mask, uint32_t base)
{
    const size_t count = mask_count(mask);
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++, mask = mask_without_first(mask))
        out[i] = base + mask_first(mask);
    for (size_t done = 2; done < count; done += 10)
#pragma GCC unroll 10
        for (size_t i = 0; i < 10; i++, mask = mask_without_first(mask))
            out[done + i] = base + mask_first(mask);
    return count;
}

#endif
