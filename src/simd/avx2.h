/* Primitives for AVX2 with BMI2: Haswell, Zen and later. See primitives_template.h. */
#ifndef PFCLI_SIMD_AVX2_H
#define PFCLI_SIMD_AVX2_H

/* configure leaves out a kernel whose primitives do not compile. */
#ifndef __x86_64__
#error "not x86-64"
#endif

#include <immintrin.h>

#include "base/endian.h"
#include "base/span.h"
#include "simd/bits.h"

typedef int8_t half_block __attribute__((vector_size(32)));

typedef struct {
    half_block low;
    half_block high;
} block;

static ALWAYS_INLINE block block_load(const uint8_t *at)
{
    return (block){(half_block)_mm256_loadu_si256((const void *)at),
                   (half_block)_mm256_loadu_si256((const void *)(at + 32))};
}

static ALWAYS_INLINE uint64_t join_masks(half_block low, half_block high)
{
    return (uint32_t)_mm256_movemask_epi8((__m256i)low) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)high) << 32;
}

static ALWAYS_INLINE uint64_t block_equal(block text, uint8_t a)
{
    return join_masks(text.low == (int8_t)a, text.high == (int8_t)a);
}

static ALWAYS_INLINE uint64_t block_either(block text, uint8_t a, uint8_t b)
{
    return join_masks((text.low == (int8_t)a) | (text.low == (int8_t)b),
                      (text.high == (int8_t)a) | (text.high == (int8_t)b));
}

/* AVX2 compares only signed bytes, so the range is moved to end at 127. For '0' to '9', adding 70
   gives 118 to 127; ':' wraps round to -128, and '/' gives 117. One test for over 117 is enough. */
static ALWAYS_INLINE uint64_t block_between(block text, uint8_t low, uint8_t high)
{
    const __m256i shift = _mm256_set1_epi8((char)(INT8_MAX - high));
    const int8_t below = (int8_t)(INT8_MAX - (high - low) - 1);
    return join_masks((half_block)_mm256_add_epi8((__m256i)text.low, shift) > below,
                      (half_block)_mm256_add_epi8((__m256i)text.high, shift) > below);
}

#define mask_positions mask_positions_stepwise

enum {
    LANE_COUNT = 4
};
typedef uint64_t lanes __attribute__((vector_size(32)));
typedef __m256i lane_mask;

/* A lane holds a span as end << 32 | start. Subtracting start << 32 leaves the size on top. */
static ALWAYS_INLINE lanes lanes_sizes(const struct span *spans)
{
    const lanes both = (lanes)_mm256_loadu_si256((const void *)spans);
    return (both - (both << 32)) >> 32;
}

static ALWAYS_INLINE void lanes_load(const uint8_t *at, const struct span *spans, lanes words[2])
{
    const __m256i even = _mm256_loadu2_m128i((const void *)(at + spans[2].start),
                                             (const void *)(at + spans[0].start));
    const __m256i odd = _mm256_loadu2_m128i((const void *)(at + spans[3].start),
                                            (const void *)(at + spans[1].start));
    words[0] = (lanes)_mm256_unpacklo_epi64(even, odd);
    words[1] = (lanes)_mm256_unpackhi_epi64(even, odd);
}

/* AVX2 has no 64-bit multiplication, so this one is made from 32-bit halves:
   low * low + ((low * high + high * low) << 32). One instruction gives both cross terms. */
static ALWAYS_INLINE lanes lanes_times(lanes a, uint64_t factor)
{
    const __m256i swapped = _mm256_set1_epi64x((int64_t)(factor << 32 | factor >> 32));
    const lanes cross = (lanes)_mm256_mullo_epi32((__m256i)a, swapped);
    const lanes low = (lanes)_mm256_mul_epu32((__m256i)a, _mm256_set1_epi64x((int64_t)factor));
    return low + (cross << 32) + (cross & ~(uint64_t)UINT32_MAX);
}

static ALWAYS_INLINE lane_mask lanes_above(lanes a, int64_t n)
{
    return _mm256_cmpgt_epi64((__m256i)a, _mm256_set1_epi64x(n));
}

static ALWAYS_INLINE bool lanes_any(lane_mask mask)
{
    return _mm256_movemask_pd((__m256d)mask) != 0;
}

static ALWAYS_INLINE lanes lanes_select(lane_mask mask, lanes yes, lanes no)
{
    return (lanes)_mm256_blendv_pd((__m256d)no, (__m256d)yes, (__m256d)mask);
}

static ALWAYS_INLINE lanes lanes_low_bits(lanes a, lanes counts)
{
    return a & ~(lanes)_mm256_sllv_epi64(_mm256_set1_epi64x(-1), (__m256i)counts);
}

static ALWAYS_INLINE lane_mask lanes_without(lanes a, uint64_t bits)
{
    return (lane_mask)((a & bits) == 0);
}

static ALWAYS_INLINE size_t lanes_keep(void *out, lanes a, lane_mask mask)
{
    /* For each set of kept lanes, the 32-bit halves that move them to the front. */
#define LANE(n) 2 * (n), 2 * (n) + 1
    static const _Alignas(32) int32_t orders[16][8] = {
        {0},
        {LANE(0)},
        {LANE(1)},
        {LANE(0), LANE(1)},
        {LANE(2)},
        {LANE(0), LANE(2)},
        {LANE(1), LANE(2)},
        {LANE(0), LANE(1), LANE(2)},
        {LANE(3)},
        {LANE(0), LANE(3)},
        {LANE(1), LANE(3)},
        {LANE(0), LANE(1), LANE(3)},
        {LANE(2), LANE(3)},
        {LANE(0), LANE(2), LANE(3)},
        {LANE(1), LANE(2), LANE(3)},
        {LANE(0), LANE(1), LANE(2), LANE(3)},
    };
#undef LANE
    const unsigned kept = (unsigned)_mm256_movemask_pd((__m256d)mask);
    const __m256i order = _mm256_load_si256((const void *)orders[kept]);
    _mm256_storeu_si256(out, _mm256_permutevar8x32_epi32((__m256i)a, order));
    return mask_count(kept);
}

#define HAVE_BYTES_LOOKUP
typedef uint8_t bytes __attribute__((vector_size(32)));

static ALWAYS_INLINE bytes bytes_min(bytes a, bytes b)
{
    return (bytes)_mm256_min_epu8((__m256i)a, (__m256i)b);
}

static ALWAYS_INLINE bytes bytes_max(bytes a, bytes b)
{
    return (bytes)_mm256_max_epu8((__m256i)a, (__m256i)b);
}

static ALWAYS_INLINE bool bytes_any(bytes a)
{
    return !_mm256_testz_si256((__m256i)a, (__m256i)a);
}

/* Two multiply-adds join neighbours: the digits 1, 2, 3, 4 become 1 * 64 + 2 and 3 * 64 + 4, and
   then 66 * 4096 + 196. */
static ALWAYS_INLINE bytes bytes_join_sixes(bytes a)
{
    const __m256i pairs = _mm256_maddubs_epi16((__m256i)a, _mm256_set1_epi16(1 << 8 | 64));
    return (bytes)_mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 64 * 64));
}

static ALWAYS_INLINE bytes bytes_unpack(const uint8_t *at)
{
    typedef uint32_t words __attribute__((vector_size(32)));
    /* Three bytes go to each word. The second load starts 4 bytes early, to stay in bounds. */
    const bytes spread = {0, 1, 2, 0, 3, 4, 5, 0, 6,  7,  8,  0, 9,  10, 11, 0,
                          4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 0, 13, 14, 15, 0};
    const __m256i packed = _mm256_loadu2_m128i((const void *)(at + 8), (const void *)at);
    return (bytes)SPREAD_SIXES((words)_mm256_shuffle_epi8(packed, (__m256i)spread));
}

static ALWAYS_INLINE bytes bytes_lookup(const uint8_t table[16], bytes indexes)
{
    return (bytes)_mm256_shuffle_epi8(
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)), (__m256i)indexes);
}

/* The shift brings the bit to the top of each byte, which is where movemask reads. */
static ALWAYS_INLINE uint32_t bytes_count_bit(bytes a, int bit)
{
    return mask_count((uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16((__m256i)a, 7 - bit)));
}

#endif
