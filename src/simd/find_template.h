/* Searches in padded text that the formats share. Positions are offsets into the text. */
#ifndef PFCLI_SIMD_FIND_TEMPLATE_H
#define PFCLI_SIMD_FIND_TEMPLATE_H

#include "simd/primitives_template.h"

/* Returns the position of the first a or b at or after `from`, or `end` if none comes before it.
   `from` must not be past `end`. */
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

/* Does what find_byte() does, but searches two blocks without a branch. That suits strings that
   are longer than a block too often for the branch to be predicted. */
static ALWAYS_INLINE uint32_t find_distant_byte(const uint8_t *text, uint32_t from, uint32_t end,
                                                uint8_t byte)
{
    const uint32_t near = mask_first(block_equal(block_load(text + from), byte));
    const uint32_t far = mask_first(block_equal(block_load(text + from + BLOCK_SIZE), byte));
    /* near / BLOCK_SIZE is 1, and so far is added, only if the first block has no such byte. */
    const uint32_t distance = near + near / BLOCK_SIZE * far;
    if (from + distance >= end)
        return end;
    return distance < 2 * BLOCK_SIZE ? from + distance
                                     : find_byte(text, from + distance, end, byte);
}

/* Returns the position of the quote that closes a string whose content starts at `from`, or
   `end`. A quote after an odd number of backslashes is part of the string. */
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

/* Sets the bits from each odd-numbered quote up to, but not with, the next one:

       text    a,"b,c",d
       quotes  001000100
       result  001111000

   Each bit of the result is the XOR of the quote bits up to it. A carry-less multiplication by
   all ones computes that at once; the shifts do so over 2 bits, then 4, and so on to 64. */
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

/* Returns all ones if the mask's last bit is set, and otherwise 0. */
static ALWAYS_INLINE uint64_t mask_spread_last(uint64_t mask)
{
    return 0 - (mask >> 63);
}

#endif
