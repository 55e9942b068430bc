/* The entries of sparse `ascii` sketches, each index << 6 | rank in four base64url digits. Part of
   kernel.c; kernel.h has the contracts. */
#ifndef PFCLI_SIMD_ENTRIES_H
#define PFCLI_SIMD_ENTRIES_H

#include "simd/registers.h"

typedef int32_t entry_vector __attribute__((vector_size(sizeof(bytes))));

enum {
    VECTOR_ENTRIES = sizeof(bytes) / sizeof(uint32_t),
    ENTRY_LIMIT = REGISTER_COUNT << 6,
};

static ALWAYS_INLINE entry_vector entries_load(const uint32_t *at)
{
    return (entry_vector)bytes_load((const uint8_t *)at);
}

#ifdef HAVE_BYTES_LOOKUP

/* The digits in each row of ASCII are one range, but for '_', which shares P to Z's. Any other byte
   gives 64. */
static ALWAYS_INLINE bytes digit_values(bytes text)
{
    static const uint8_t first_digits[16] = {' ', ' ', '-', '0', 'A', 'P', 'a', 'p'};
    static const uint8_t last_places[16] = {0, 0, 0, 9, 14, 10, 14, 10};
    static const uint8_t first_values[16] = {0, 0, 62, 52, 0, 15, 26, 41};
    const bytes row = text >> 4;
    const bytes place = text - bytes_lookup(first_digits, row);
    const bytes in_range = (bytes)(bytes_min(place, bytes_lookup(last_places, row)) == place);
    const bytes values = (place + bytes_lookup(first_values, row)) | ~in_range;
    return bytes_min(values, (bytes)(text == '_') + 64);
}

#else

static ALWAYS_INLINE bytes range_values(bytes text, uint8_t first, uint8_t last, uint8_t value)
{
    const bytes place = text - first;
    return (place + value + 64) & (bytes)(place <= (uint8_t)(last - first));
}

/* Any byte that is no digit gives 64. */
static ALWAYS_INLINE bytes digit_values(bytes text)
{
    return (range_values(text, 'A', 'Z', 0) | range_values(text, 'a', 'z', 26) |
            range_values(text, '0', '9', 52) | range_values(text, '-', '-', 62) |
            range_values(text, '_', '_', 63)) ^
           64;
}

#endif

static size_t decode_entries(struct text text, uint32_t entries[ENTRIES_ROOM])
{
    size_t count = 0;
    for (;; count += VECTOR_ENTRIES, text = text_after(text, sizeof(bytes))) {
        uint8_t padded[sizeof(bytes)];
        const uint8_t *at = text.data;
        if (UNLIKELY(text.size < sizeof padded))
            at = memcpy(memset(padded, 0, sizeof padded), at, text.size);
        const bytes values = digit_values(bytes_load(at));
        const entry_vector strays = (entry_vector)(values & 64) != 0;
        const entry_vector decoded = (entry_vector)bytes_join_sixes(values) | strays;
        memcpy(entries + count, &decoded, sizeof decoded);
        if (bytes_any((bytes)(decoded & -ENTRY_LIMIT)) || count == REGISTER_COUNT)
            break;
    }
    while (count < REGISTER_COUNT && entries[count] < ENTRY_LIMIT)
        count++;
    return count;
}

static bool sift_entries(uint32_t entries[ENTRIES_ROOM], size_t *count, uint8_t floor)
{
    static const uint32_t lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const size_t total = *count;
    entry_vector left = (int32_t)total - entries_load(lane_numbers);
    entry_vector flaws = {0};
    size_t kept_count = 0;
    for (size_t i = 0; i < total; i += VECTOR_ENTRIES, left -= VECTOR_ENTRIES) {
        const entry_vector these = entries_load(entries + i);
        const entry_vector ranks = these & 63;
        const entry_vector unordered = ~(entries_load(entries + i + 1) > (these | 63)) & (left > 1);
        flaws |= unordered | (((ranks == 0) | (ranks > RANK_MAX)) & (left > 0));
        memcpy(entries + kept_count, &these, sizeof these);
        const bool wanted = bytes_any((bytes)(ranks > floor));
        kept_count += wanted * min_size(total - i, VECTOR_ENTRIES);
    }
    *count = kept_count;
    return !bytes_any((bytes)flaws);
}

#endif
