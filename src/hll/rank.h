/* What a hash means to a sketch. Stored sketches depend on every rule here.

   A sketch of precision N has 2^N registers. The low N bits of a hash are the index of one, and
   the rank is one more than the trailing zeros of the rest. At precision 14:

       ... 1011 0100 | 10 0010 0001 1100        rank 3, index 8732

   A register holds the highest rank that it has seen, or 0. */
#ifndef PFCLI_HLL_RANK_H
#define PFCLI_HLL_RANK_H

#include <stddef.h>
#include <stdint.h>

enum {
    PRECISION_MIN = 14,
    PRECISION_MAX = 22,
    PRECISION_EXACT, /* hashes are kept for good, and never become registers */

    /* An array of this length has room for every rank, 0 too, at any precision. */
    RANK_COUNT = 64 - PRECISION_MIN + 2,
    RANK_BITS = 6,
};

_Static_assert(RANK_COUNT <= 1 << RANK_BITS, "a rank must fit in RANK_BITS");
_Static_assert(PRECISION_MAX + RANK_BITS < 32, "an entry must leave the top bit of a word free");

static inline uint32_t register_count(unsigned precision)
{
    return UINT32_C(1) << precision;
}

/* The most hashes that a sketch keeps. With one more it becomes registers. */
static inline size_t hash_limit(unsigned precision)
{
    if (precision == PRECISION_MIN)
        return 0;
    return precision == PRECISION_EXACT ? SIZE_MAX : register_count(precision) / sizeof(uint64_t);
}

/* The precision of the registers that stand for a sketch. */
static inline unsigned register_precision(unsigned precision)
{
    return precision < PRECISION_MAX ? precision : PRECISION_MAX;
}

static inline uint8_t rank_max(unsigned precision)
{
    return (uint8_t)(64 - precision + 1);
}

static inline unsigned hash_index(uint64_t hash, unsigned precision)
{
    return (unsigned)hash & (register_count(precision) - 1);
}

/* The bit that is set above the rest gives a rest of zero the highest rank. */
static inline uint8_t hash_rank(uint64_t hash, unsigned precision)
{
    return (uint8_t)(__builtin_ctzll(hash >> precision | UINT64_C(1) << (64 - precision)) + 1);
}

/* The bits that are zero in every hash that ranks above `rank`. */
static inline uint64_t zeros_above_rank(uint8_t rank, unsigned precision)
{
    return ((UINT64_C(1) << rank) - 1) << precision;
}

/* An entry is a register's index and rank in one number, which sorts by index. */

static inline uint32_t entry_make(unsigned index, uint8_t rank)
{
    return (uint32_t)index << RANK_BITS | rank;
}

static inline unsigned entry_index(uint32_t entry)
{
    return entry >> RANK_BITS;
}

static inline uint8_t entry_rank(uint32_t entry)
{
    return entry & ((1 << RANK_BITS) - 1);
}

#endif
