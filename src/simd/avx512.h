/* Primitives for AVX-512 with VBMI2: Ice Lake, Zen 4 and later. See primitives_template.h. */
#ifndef PFCLI_SIMD_AVX512_H
#define PFCLI_SIMD_AVX512_H

/* configure leaves out a kernel whose primitives do not compile. */
#ifndef __x86_64__
#error "not x86-64"
#endif

#include <immintrin.h>

#include "base/endian.h"
#include "base/span.h"
#include "simd/bits.h"

typedef __m512i block;

static ALWAYS_INLINE block block_load(const uint8_t *at)
{
    return _mm512_loadu_si512(at);
}

static ALWAYS_INLINE uint64_t block_equal(block text, uint8_t a)
{
    return _mm512_cmpeq_epi8_mask(text, _mm512_set1_epi8((char)a));
}

static ALWAYS_INLINE uint64_t block_either(block text, uint8_t a, uint8_t b)
{
    return ~_mm512_mask_cmpneq_epi8_mask(_mm512_cmpneq_epi8_mask(text, _mm512_set1_epi8((char)a)),
                                         text, _mm512_set1_epi8((char)b));
}

/* Subtracting `low` wraps smaller bytes round to large ones, so one unsigned test is enough. */
static ALWAYS_INLINE uint64_t block_between(block text, uint8_t low, uint8_t high)
{
    return _mm512_cmple_epu8_mask(_mm512_sub_epi8(text, _mm512_set1_epi8((char)low)),
                                  _mm512_set1_epi8((char)(high - low)));
}

static ALWAYS_INLINE void store_positions(uint32_t *out, __m512i packed, uint32_t base)
{
    const __m512i wide = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
    _mm512_storeu_si512(out, _mm512_add_epi32(wide, _mm512_set1_epi32((int)base)));
}

/* Compressing the bytes 0 to 63 by the mask leaves the positions of its bits at the front: 0x29
   leaves 0, 3, 5. They are then widened and stored 16 at a time. */
static ALWAYS_INLINE size_t mask_positions(uint32_t *out, uint64_t mask, uint32_t base)
{
    const __m512i numbers = _mm512_setr_epi64(
        0x0706050403020100, 0x0f0e0d0c0b0a0908, 0x1716151413121110, 0x1f1e1d1c1b1a1918,
        0x2726252423222120, 0x2f2e2d2c2b2a2928, 0x3736353433323130, 0x3f3e3d3c3b3a3938);
    const size_t count = mask_count(mask);
    /* The merging form of compress: on Zen the zeroing form waits for its destination. */
    __m512i packed = _mm512_mask_compress_epi8(numbers, mask, numbers);
    store_positions(out, packed, base);
    for (size_t done = 16; UNLIKELY(done < count); done += 16) {
        packed = _mm512_alignr_epi32(packed, packed, 4);
        store_positions(out + done, packed, base);
    }
    return count;
}

enum {
    LANE_COUNT = 8
};
typedef uint64_t lanes __attribute__((vector_size(64)));
typedef __mmask8 lane_mask;

/* A lane holds a span as end << 32 | start. Subtracting start << 32 leaves the size on top. */
static ALWAYS_INLINE lanes lanes_sizes(const struct span *spans)
{
    const lanes both = (lanes)_mm512_loadu_si512(spans);
    return (both - (both << 32)) >> 32;
}

/* Loads 16 bytes for each of spans 0, 2, 4 and 6. A gather would be slower than these loads. */
static ALWAYS_INLINE __m512i load_every_other(const uint8_t *at, const struct span *spans)
{
    const __m256i low = _mm256_loadu2_m128i((const void *)(at + spans[2].start),
                                            (const void *)(at + spans[0].start));
    const __m256i high = _mm256_loadu2_m128i((const void *)(at + spans[6].start),
                                             (const void *)(at + spans[4].start));
    return _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

static ALWAYS_INLINE void lanes_load(const uint8_t *at, const struct span *spans, lanes words[2])
{
    const __m512i even = load_every_other(at, spans);
    const __m512i odd = load_every_other(at, spans + 1);
    words[0] = (lanes)_mm512_unpacklo_epi64(even, odd);
    words[1] = (lanes)_mm512_unpackhi_epi64(even, odd);
}

static ALWAYS_INLINE lanes lanes_times(lanes a, uint64_t factor)
{
    return a * factor;
}

static ALWAYS_INLINE lane_mask lanes_above(lanes a, int64_t n)
{
    return _mm512_cmpgt_epi64_mask((__m512i)a, _mm512_set1_epi64(n));
}

static ALWAYS_INLINE bool lanes_any(lane_mask mask)
{
    return mask != 0;
}

static ALWAYS_INLINE lanes lanes_select(lane_mask mask, lanes yes, lanes no)
{
    return (lanes)_mm512_mask_mov_epi64((__m512i)no, mask, (__m512i)yes);
}

static ALWAYS_INLINE lanes lanes_low_bits(lanes a, lanes counts)
{
    return a & ~(lanes)_mm512_sllv_epi64(_mm512_set1_epi64(-1), (__m512i)counts);
}

static ALWAYS_INLINE lane_mask lanes_without(lanes a, uint64_t bits)
{
    return _mm512_testn_epi64_mask((__m512i)a, _mm512_set1_epi64((int64_t)bits));
}

static ALWAYS_INLINE size_t lanes_keep(void *out, lanes a, lane_mask kept)
{
    _mm512_storeu_si512(out, _mm512_mask_compress_epi64((__m512i)a, kept, (__m512i)a));
    return mask_count(kept);
}

#define HAVE_BYTES_LOOKUP
typedef uint8_t bytes __attribute__((vector_size(64)));

static ALWAYS_INLINE bytes bytes_min(bytes a, bytes b)
{
    return (bytes)_mm512_min_epu8((__m512i)a, (__m512i)b);
}

static ALWAYS_INLINE bytes bytes_max(bytes a, bytes b)
{
    return (bytes)_mm512_max_epu8((__m512i)a, (__m512i)b);
}

static ALWAYS_INLINE bool bytes_any(bytes a)
{
    return _mm512_test_epi8_mask((__m512i)a, (__m512i)a) != 0;
}

/* Two multiply-adds join neighbours: the digits 1, 2, 3, 4 become 1 * 64 + 2 and 3 * 64 + 4, and
   then 66 * 4096 + 196. */
static ALWAYS_INLINE bytes bytes_join_sixes(bytes a)
{
    const __m512i pairs = _mm512_maddubs_epi16((__m512i)a, _mm512_set1_epi16(1 << 8 | 64));
    return (bytes)_mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 64 * 64));
}

#define HAVE_BYTES_KEEP_WORDS
static ALWAYS_INLINE size_t bytes_keep_words(uint32_t *out, bytes a, bytes wanted)
{
    const __mmask16 kept = _mm512_movepi32_mask((__m512i)wanted);
    _mm512_storeu_si512(out, _mm512_mask_compress_epi32((__m512i)a, kept, (__m512i)a));
    return mask_count(kept);
}

static ALWAYS_INLINE bytes bytes_unpack(const uint8_t *at)
{
    /* Six bytes go to each word, whose fields then start at bits 0, 6, ... 42. */
    const lanes word_starts = {0, 6, 12, 18, 24, 30, 36, 42};
    const lanes spread = word_starts * 0x0101010101010101 + 0x0706050403020100;
    const __m512i words =
        _mm512_permutexvar_epi8((__m512i)spread, _mm512_maskz_loadu_epi8(mask_below(48), at));
    return (bytes)_mm512_multishift_epi64_epi8(_mm512_set1_epi64(0x2a241e18120c0600), words) & 63;
}

static ALWAYS_INLINE bytes bytes_lookup(const uint8_t table[16], bytes indexes)
{
    return (bytes)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)table)),
                                      (__m512i)indexes);
}

static ALWAYS_INLINE uint32_t bytes_count_bit(bytes a, int bit)
{
    return mask_count(_mm512_test_epi8_mask((__m512i)a, _mm512_set1_epi8((char)(1 << bit))));
}

#endif
