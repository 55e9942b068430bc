/* Searches in padded text that the scanners share. Positions are offsets into the text. */
#ifndef PFCLI_SIMD_FIND_TEMPLATE_H
#define PFCLI_SIMD_FIND_TEMPLATE_H

#include "simd/primitives_template.h"

/* The first such byte from `from`, which is at most `end`; or `end`. */
static ALWAYS_INLINE uint32_t find_either(const uint8_t *text, uint32_t from, uint32_t end,
                                          uint8_t a, uint8_t b)
{
    uint64_t found = block_either(block_load(text + from), a, b);
    while (!found && from + BLOCK_SIZE < end) {
        from += BLOCK_SIZE;
        found = block_either(block_load(text + from), a, b);
    }
    from += mask_first(found);
    return from < end ? from : end;
}

static ALWAYS_INLINE uint32_t find_byte(const uint8_t *text, uint32_t from, uint32_t end,
                                        uint8_t byte)
{
    return find_either(text, from, end, byte, byte);
}

/* For strings that are often longer than a block, but too variable for a branch to guess. */
static ALWAYS_INLINE uint32_t find_distant_byte(const uint8_t *text, uint32_t from, uint32_t end,
                                                uint8_t byte)
{
    const uint32_t near = mask_first(block_equal(block_load(text + from), byte));
    const uint32_t far = mask_first(block_equal(block_load(text + from + BLOCK_SIZE), byte));
    const uint32_t distance = near + near / BLOCK_SIZE * far;
    if (from + distance >= end)
        return end;
    return distance < 2 * BLOCK_SIZE ? from + distance
                                     : find_byte(text, from + distance, end, byte);
}

/* The quote that closes a string whose content starts at `from`, or `end`. */
static ALWAYS_INLINE uint32_t find_unescaped_quote(const uint8_t *text, uint32_t from, uint32_t end)
{
    for (;;) {
        const uint32_t quote = find_distant_byte(text, from, end, '"');
        uint32_t backslashes = 0;
        while (UNLIKELY(text[quote - backslashes - 1] == '\\'))
            backslashes++;
        if (backslashes % 2 == 0 || quote == end)
            return quote;
        from = quote + 1;
    }
}

/* Sets the bits from each odd-numbered quote up to, but not with, the next one. */
static ALWAYS_INLINE uint64_t mask_between_quotes(uint64_t quotes)
{
#if defined(KERNEL_AVX2) || defined(KERNEL_AVX512)
    return (uint64_t)_mm_cvtsi128_si64(
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)quotes), _mm_set1_epi8(-1), 0));
#else
#pragma GCC unroll 6
    for (unsigned shift = 1; shift < BLOCK_SIZE; shift *= 2)
        quotes ^= quotes << shift;
    return quotes;
#endif
}

/* All ones if the mask's last bit is set. */
static ALWAYS_INLINE uint64_t mask_spread_last(uint64_t mask)
{
    return 0 - (mask >> 63);
}

#endif
