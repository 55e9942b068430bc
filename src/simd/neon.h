/* Primitives for little-endian AArch64. See primitives_template.h. */
#ifndef PFCLI_SIMD_NEON_H
#define PFCLI_SIMD_NEON_H

#if !defined(__aarch64__) || defined(__AARCH64EB__)
#error "not little-endian AArch64"
#endif

#include <arm_neon.h>

#include "simd/one_lane.h"

typedef uint8x16_t bytes;

/* A block is loaded interleaved: val[k] has the bytes at 4n + k. */
typedef uint8x16x4_t block;

static ALWAYS_INLINE block block_load(const uint8_t *at)
{
    return vld4q_u8(at);
}

/* NEON has no movemask. Byte n of a, b, c and d is 0xff or 0 for the text at 4n to 4n + 3.
   Shifts with insertion make it one byte with the bits dcbadcba. The narrowing shift then takes
   the high nibble of each even byte and the low nibble of the next, which gives 64 bits in order.
 */
static ALWAYS_INLINE uint64_t join_masks(bytes a, bytes b, bytes c, bytes d)
{
    const bytes nibbles = vsriq_n_u8(vsriq_n_u8(d, c, 1), vsriq_n_u8(b, a, 1), 2);
    const uint16x8_t doubled = vreinterpretq_u16_u8(vsriq_n_u8(nibbles, nibbles, 4));
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(doubled, 4)), 0);
}

static ALWAYS_INLINE bytes is_either(bytes text, uint8_t a, uint8_t b)
{
    return (bytes)((text == a) | (text == b));
}

static ALWAYS_INLINE uint64_t block_either(block text, uint8_t a, uint8_t b)
{
    return join_masks(is_either(text.val[0], a, b), is_either(text.val[1], a, b),
                      is_either(text.val[2], a, b), is_either(text.val[3], a, b));
}

static ALWAYS_INLINE uint64_t block_equal(block text, uint8_t a)
{
    return block_either(text, a, a);
}

static ALWAYS_INLINE bytes is_between(bytes text, uint8_t low, uint8_t high)
{
    return vcleq_u8(text - low, vdupq_n_u8((uint8_t)(high - low)));
}

static ALWAYS_INLINE uint64_t block_between(block text, uint8_t low, uint8_t high)
{
    return join_masks(is_between(text.val[0], low, high), is_between(text.val[1], low, high),
                      is_between(text.val[2], low, high), is_between(text.val[3], low, high));
}

#define mask_positions mask_positions_stepwise

#define HAVE_BYTES_LOOKUP
#define bytes_min vminq_u8
#define bytes_max vmaxq_u8

static ALWAYS_INLINE bool bytes_any(bytes a)
{
    return vmaxvq_u32(vreinterpretq_u32_u8(a)) != 0;
}

static ALWAYS_INLINE bytes bytes_join_sixes(bytes a)
{
    return vreinterpretq_u8_u32(JOIN_SIXES(vreinterpretq_u32_u8(vrev32q_u8(a))));
}

static ALWAYS_INLINE bytes bytes_unpack(const uint8_t *at)
{
    /* Three bytes go to each word. The second load starts 4 bytes early, to stay in bounds. */
    const bytes spread = {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 12, 0, 13, 14, 15, 0};
    const bytes packed = vcombine_u8(vld1_u8(at), vld1_u8(at + 4));
    return vreinterpretq_u8_u32(SPREAD_SIXES(vreinterpretq_u32_u8(vqtbl1q_u8(packed, spread))));
}

static ALWAYS_INLINE bytes bytes_lookup(const uint8_t table[16], bytes indexes)
{
    return vqtbl1q_u8(vld1q_u8(table), indexes);
}

static ALWAYS_INLINE uint32_t bytes_count_bit(bytes a, int bit)
{
    return vaddvq_u8(a >> bit & 1);
}

#endif
