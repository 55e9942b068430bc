/* MurmurHash64A as Redis uses it. Stored sketches depend on every constant here. */
#ifndef PFCLI_HASH_MURMUR_H
#define PFCLI_HASH_MURMUR_H

#include "base/endian.h"
#include "base/text.h"

#define MURMUR_SEED UINT64_C(0xadc83b19)
#define MURMUR_MULTIPLIER UINT64_C(0xc6a4a7935bd1e995)

/* The steps, as macros so that they serve a uint64_t and a vector of them. `times` multiplies. */
#define MURMUR_FOLD(word) ((word) ^ (word) >> 47)
#define MURMUR_START(times, size) (MURMUR_SEED ^ times(size, MURMUR_MULTIPLIER))
#define MURMUR_MIX(times, word)                                                                    \
    times(MURMUR_FOLD(times(word, MURMUR_MULTIPLIER)), MURMUR_MULTIPLIER)
#define MURMUR_ABSORB(times, hash, word) times((hash) ^ (word), MURMUR_MULTIPLIER)
#define MURMUR_FINISH(times, hash) MURMUR_FOLD(times(MURMUR_FOLD(hash), MURMUR_MULTIPLIER))

static inline uint64_t murmur_times(uint64_t word, uint64_t factor)
{
    return word * factor;
}

static inline uint64_t murmur_hash(struct text text)
{
    uint64_t hash = MURMUR_START(murmur_times, text.size);
    size_t at = 0;
    for (; at + 8 <= text.size; at += 8) {
        const uint64_t word = load_le64(text.data + at);
        hash = MURMUR_ABSORB(murmur_times, hash, MURMUR_MIX(murmur_times, word));
    }
    if (at < text.size) {
        /* The last whole word of the text ends with the tail, so a shift isolates it. */
        uint64_t tail = 0;
        if (at)
            tail = load_le64(text.data + text.size - 8) >> 8 * (at + 8 - text.size);
        else
            for (size_t i = text.size; i-- > 0;)
                tail = tail << 8 | text.data[i];
        hash = MURMUR_ABSORB(murmur_times, hash, tail);
    }
    return MURMUR_FINISH(murmur_times, hash);
}

#endif
