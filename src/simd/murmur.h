/* MurmurHash64A as Redis uses it, and what a hash means to a sketch. Stored sketches depend on
   every constant here. */
#ifndef PFCLI_SIMD_MURMUR_H
#define PFCLI_SIMD_MURMUR_H

#include "base/endian.h"
#include "base/text.h"

enum {
    INDEX_BITS = 14,
    REGISTER_COUNT = 1 << INDEX_BITS,
    RANK_MAX = 64 - INDEX_BITS + 1,
    RANK_COUNT = RANK_MAX + 1,
};

#define MURMUR_SEED UINT64_C(0xadc83b19)
#define MURMUR_MULTIPLIER UINT64_C(0xc6a4a7935bd1e995)

/* Macros, so that one definition serves a uint64_t and a vector of them. */
#define MURMUR_START(size) (MURMUR_SEED ^ ((size)*MURMUR_MULTIPLIER))
#define MURMUR_FOLD(word) ((word) ^ (word) >> 47)
#define MURMUR_MIX(word) (MURMUR_FOLD((word)*MURMUR_MULTIPLIER) * MURMUR_MULTIPLIER)
#define MURMUR_ABSORB(hash, word) (((hash) ^ (word)) * MURMUR_MULTIPLIER)
#define MURMUR_FINISH(hash) MURMUR_FOLD(MURMUR_FOLD(hash) * MURMUR_MULTIPLIER)

static inline uint64_t murmur_hash(struct text text)
{
    uint64_t hash = MURMUR_START((uint64_t)text.size);
    size_t at = 0;
    for (; at + 8 <= text.size; at += 8) {
        const uint64_t word = load_le64(text.data + at);
        hash = MURMUR_ABSORB(hash, MURMUR_MIX(word));
    }
    if (at < text.size) {
        uint64_t tail = 0;
        if (at)
            tail = load_le64(text.data + text.size - 8) >> 8 * (at + 8 - text.size);
        else
            for (size_t i = text.size; i-- > 0;)
                tail = tail << 8 | text.data[i];
        hash = MURMUR_ABSORB(hash, tail);
    }
    return MURMUR_FINISH(hash);
}

static inline unsigned hash_index(uint64_t hash)
{
    return (unsigned)(hash & (REGISTER_COUNT - 1));
}

static inline uint8_t hash_rank(uint64_t hash)
{
    return (uint8_t)(__builtin_ctzll(hash >> INDEX_BITS | UINT64_C(1) << (RANK_MAX - 1)) + 1);
}

#endif
