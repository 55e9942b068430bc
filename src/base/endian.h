/* Unaligned little-endian access on any machine. */
#ifndef PFCLI_BASE_ENDIAN_H
#define PFCLI_BASE_ENDIAN_H

#include <stdint.h>
#include <string.h>

static inline uint64_t swap_if_big_endian(uint64_t word)
{
#ifdef WORDS_BIGENDIAN
    return __builtin_bswap64(word);
#else
    return word;
#endif
}

static inline uint64_t load_le64(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return swap_if_big_endian(word);
}

static inline void store_le64(uint8_t *at, uint64_t word)
{
    word = swap_if_big_endian(word);
    memcpy(at, &word, sizeof word);
}

#endif
