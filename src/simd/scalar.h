/* Primitives in plain C, for any CPU and byte order. See primitives_template.h. */
#ifndef PFCLI_SIMD_SCALAR_H
#define PFCLI_SIMD_SCALAR_H

#include "simd/one_lane.h"

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

typedef const uint8_t *block;

static ALWAYS_INLINE block block_load(const uint8_t *at)
{
    return at;
}

/* Packs the top bit of each byte. The factor has a bit at every multiple of 7, and so sends bit
   8n + 7 to bit 56 + n with no carries: 0x8000000000008080 gives 0x83. */
static ALWAYS_INLINE uint64_t top_bits(uint64_t word)
{
    return (word & EACH_BYTE(0x80)) * 0x0002040810204081 >> 56;
}

/* Sets the top bit of each byte that is not `byte`. The XOR leaves 0 only in equal bytes. Adding
   0x7f to the low 7 bits carries into the top bit unless they are 0, and never into the next byte:
   0x00 gives 0x7f, but 0x01 gives 0x80. The OR covers bytes that differ in the top bit alone. */
static ALWAYS_INLINE uint64_t differs(uint64_t word, uint8_t byte)
{
    word ^= EACH_BYTE(byte);
    return ((word & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f)) | word;
}

static ALWAYS_INLINE uint64_t block_either(block text, uint8_t a, uint8_t b)
{
    uint64_t others = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < BLOCK_SIZE; i += 8)
        others |= top_bits(differs(load_le64(text + i), a) & differs(load_le64(text + i), b)) << i;
    return ~others;
}

static ALWAYS_INLINE uint64_t block_equal(block text, uint8_t a)
{
    return block_either(text, a, a);
}

/* Sets the top bit of each byte that is `least` or more. For 0x30, the sum adds 0x50 to the low
   7 bits: 0x2f gives 0x7f, but 0x30 gives 0x80. The byte's own top bit is enough for a `least`
   under 0x80, and is needed as well for any other. */
static ALWAYS_INLINE uint64_t reaches(uint64_t word, unsigned least)
{
    const uint64_t low_bits_reach = (word & EACH_BYTE(0x7f)) + EACH_BYTE(0x80 - least % 0x80);
    return least < 0x80 ? low_bits_reach | word : low_bits_reach & word;
}

static ALWAYS_INLINE uint64_t block_between(block text, uint8_t low, uint8_t high)
{
    uint64_t found = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < BLOCK_SIZE; i += 8) {
        const uint64_t word = load_le64(text + i);
        found |= top_bits(reaches(word, low) & ~reaches(word, high + 1U)) << i;
    }
    return found;
}

static ALWAYS_INLINE size_t mask_positions(uint32_t *out, uint64_t mask, uint32_t base)
{
    size_t count = 0;
    for (; mask; mask = mask_without_first(mask))
        out[count++] = base + mask_first(mask);
    return count;
}

/* The compiler uses the vectors that every CPU of the target has, or else plain words. */
typedef uint8_t bytes __attribute__((vector_size(16)));

/* The comparison gives all ones where b is less, and there a ^ (a ^ b) is b. */
static ALWAYS_INLINE bytes bytes_min(bytes a, bytes b)
{
    return a ^ ((a ^ b) & (bytes)(b < a));
}

static ALWAYS_INLINE bytes bytes_max(bytes a, bytes b)
{
    return a ^ b ^ bytes_min(a, b);
}

static ALWAYS_INLINE bool bytes_any(bytes a)
{
    uint64_t halves[2];
    memcpy(halves, &a, sizeof a);
    return (halves[0] | halves[1]) != 0;
}

static ALWAYS_INLINE bytes bytes_join_sixes(bytes a)
{
    typedef uint32_t words __attribute__((vector_size(16)));
    words word = (words)a;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    word = word << 24 | (word << 8 & 0xff0000) | (word >> 8 & 0xff00) | word >> 24;
#endif
    return (bytes)JOIN_SIXES(word);
}

static ALWAYS_INLINE bytes bytes_unpack(const uint8_t *at)
{
    const uint64_t sixes[2] = {load_le64(at), load_le64(at + 4) >> 16};
    uint8_t fields[sizeof(bytes)];
    for (size_t i = 0; i < 2; i++)
        store_le64(fields + 8 * i, SPREAD_SIXES(sixes[i]) | SPREAD_SIXES(sixes[i] >> 24) << 32);
    bytes unpacked;
    memcpy(&unpacked, fields, sizeof unpacked);
    return unpacked;
}

#endif
