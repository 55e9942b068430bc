#include <config.h>

#include "hll/registers.h"

#include <assert.h>

#include "base/memory.h"
#include "simd/primitives_template.h"

static ALWAYS_INLINE uint8_t highest_byte(bytes vector)
{
    uint8_t each[sizeof vector];
    uint8_t highest = 0;
    memcpy(each, &vector, sizeof vector);
    for (size_t i = 0; i < sizeof vector; i++)
        highest = each[i] > highest ? each[i] : highest;
    return highest;
}

_Static_assert(REGISTERS_STEP % (16 * sizeof(bytes)) == 0, "a loop takes up to 16 vectors a step");

/* A branch on the rank would often be mispredicted, and would wait for a miss. */
void KERNEL(registers_add_cold)(uint8_t *registers, unsigned precision, const uint64_t *hashes,
                                size_t count)
{
    enum {
        AHEAD = 64
    };
    for (size_t i = 0; i < min_size(AHEAD, count); i++)
        __builtin_prefetch(&registers[hash_index(hashes[i], precision)]);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count)
            __builtin_prefetch(&registers[hash_index(hashes[i + AHEAD], precision)]);
        uint8_t *held = &registers[hash_index(hashes[i], precision)];
        const uint8_t rank = hash_rank(hashes[i], precision);
        *held = *held > rank ? *held : rank;
    }
}

void KERNEL(registers_add)(uint8_t *registers, unsigned precision, const uint64_t *hashes,
                           size_t count)
{
    /* More registers than the L1 cache holds take long to fill. */
    if (precision > PRECISION_MIN + 2) {
        KERNEL(registers_add_cold)(registers, precision, hashes, count);
        return;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint8_t *held = &registers[hash_index(hashes[i], precision)];
        const uint8_t rank = hash_rank(hashes[i], precision);
        if (UNLIKELY(*held < rank))
            *held = rank;
    }
}

static ALWAYS_INLINE bytes load_ranks(const uint8_t *source, size_t index, bool packed,
                                      uint8_t zero)
{
    return packed ? bytes_unpack(source + index / 4 * 3) : bytes_load(source + index) - zero;
}

/* Four maxima are kept, so that no step waits for the one before it. */
static ALWAYS_INLINE uint8_t find_highest(const uint8_t *source, size_t count, bool packed,
                                          uint8_t zero)
{
    assert(count % REGISTERS_STEP == 0);
    bytes highest[4] = {0};
    for (size_t start = 0; start < count; start += sizeof highest) {
#pragma GCC unroll 4
        for (size_t chain = 0; chain < COUNT_OF(highest); chain++) {
            const bytes ranks = load_ranks(source, start + chain * sizeof(bytes), packed, zero);
            highest[chain] = bytes_max(highest[chain], ranks);
        }
    }
    return highest_byte(
        bytes_max(bytes_max(highest[0], highest[1]), bytes_max(highest[2], highest[3])));
}

uint8_t KERNEL(registers_highest)(const uint8_t *source, size_t count, uint8_t zero)
{
    return find_highest(source, count, false, zero);
}

uint8_t KERNEL(registers_highest_packed)(const uint8_t *source, size_t count)
{
    return find_highest(source, count, true, 0);
}

static ALWAYS_INLINE void merge(uint8_t *registers, const uint8_t *source, size_t count,
                                bool packed, uint8_t zero)
{
    assert(count % REGISTERS_STEP == 0);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i += sizeof(bytes)) {
        const bytes raised =
            bytes_max(load_ranks(source, i, packed, zero), bytes_load(registers + i));
        memcpy(registers + i, &raised, sizeof raised);
    }
}

void KERNEL(registers_merge)(uint8_t *registers, const uint8_t *source, size_t count, uint8_t zero)
{
    merge(registers, source, count, false, zero);
}

void KERNEL(registers_merge_packed)(uint8_t *registers, const uint8_t *source, size_t count)
{
    merge(registers, source, count, true, 0);
}

uint8_t KERNEL(registers_lowest)(const uint8_t *registers, size_t count)
{
    assert(count > 0 && count % REGISTERS_STEP == 0);
    bytes lowest = bytes_load(registers);
    for (const uint8_t *at = registers; at < registers + count; at += 4 * sizeof(bytes)) {
        const bytes first = bytes_min(bytes_load(at), bytes_load(at + sizeof(bytes)));
        const bytes second =
            bytes_min(bytes_load(at + 2 * sizeof(bytes)), bytes_load(at + 3 * sizeof(bytes)));
        lowest = bytes_min(lowest, bytes_min(first, second));
    }
    return (uint8_t)~highest_byte(~lowest);
}

#ifdef HAVE_BYTES_LOOKUP

/* Ranks cluster in about 20 values, so they are counted eight at a time: each becomes one bit of
   its byte, and carry-save adders sum 16 vectors of those before any bit is counted.

   Counting from rank 8, the ranks 8, 10 and 17 become 001, 100 and 0. sums[n] holds bit n of a
   running count, for each bit of each byte. If a byte is 100 in five vectors, that bit is set in
   sums[0] and sums[2], for 1 + 4. A carry out of sums[3] is worth 16. */
enum {
    ADDER_LEVELS = 4
};

/* Adds a and b into the sum, bit by bit, and returns the carries. */
static ALWAYS_INLINE bytes add_bits(bytes *sum, bytes a, bytes b)
{
    const bytes before = *sum;
    *sum = a ^ b ^ before;
    return (a & b) | ((a ^ b) & before);
}

static ALWAYS_INLINE bytes rank_bits(const uint8_t *at, uint8_t first_rank)
{
    static const uint8_t bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    return bytes_lookup(bits, bytes_min(bytes_load(at) - first_rank, (bytes){0} + 8));
}

static ALWAYS_INLINE bytes add_four(bytes *sums, const uint8_t *at, uint8_t first_rank)
{
    const size_t step = sizeof(bytes);
    const bytes a = add_bits(sums, rank_bits(at, first_rank), rank_bits(at + step, first_rank));
    const bytes b =
        add_bits(sums, rank_bits(at + 2 * step, first_rank), rank_bits(at + 3 * step, first_rank));
    return add_bits(sums + 1, a, b);
}

static ALWAYS_INLINE bytes add_eight(bytes *sums, const uint8_t *at, uint8_t first_rank)
{
    const bytes a = add_four(sums, at, first_rank);
    return add_bits(sums + 2, a, add_four(sums, at + 4 * sizeof(bytes), first_rank));
}

static ALWAYS_INLINE void count_bits(uint32_t counts[8], bytes bits, int level)
{
#pragma GCC unroll 8
    for (int bit = 0; bit < 8; bit++)
        counts[bit] += bytes_count_bit(bits, bit) << level;
}

static void count_eight_ranks(const uint8_t *registers, size_t count, uint8_t first_rank,
                              uint32_t out[8])
{
    bytes sums[ADDER_LEVELS] = {0};
    uint32_t counts[8] = {0};
    for (const uint8_t *at = registers; at < registers + count; at += 16 * sizeof(bytes)) {
        const bytes a = add_eight(sums, at, first_rank);
        const bytes b = add_eight(sums, at + 8 * sizeof(bytes), first_rank);
        count_bits(counts, add_bits(sums + 3, a, b), ADDER_LEVELS);
    }
#pragma GCC unroll 4
    for (int level = 0; level < ADDER_LEVELS; level++)
        count_bits(counts, sums[level], level);
    memcpy(out, counts, sizeof counts);
}

void KERNEL(registers_count_ranks)(const uint8_t *registers, size_t count,
                                   uint32_t counts[RANK_COUNT])
{
    uint32_t padded[RANK_COUNT + 8] = {0};
    uint32_t counted = 0;
    for (uint8_t rank = KERNEL(registers_lowest)(registers, count);
         rank < RANK_COUNT && counted < count; rank += 8) {
        count_eight_ranks(registers, count, rank, padded + rank);
        for (size_t i = 0; i < 8; i++)
            counted += padded[rank + i];
    }
    memcpy(counts, padded, RANK_COUNT * sizeof *counts);
}

#else

/* Four tables are kept, so that equal neighbours do not wait for each other's store. */
void KERNEL(registers_count_ranks)(const uint8_t *registers, size_t count,
                                   uint32_t counts[RANK_COUNT])
{
    uint32_t tables[4][RANK_COUNT] = {{0}};
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        tables[i % 4][registers[i]]++;
    for (size_t rank = 0; rank < RANK_COUNT; rank++)
        counts[rank] = tables[0][rank] + tables[1][rank] + tables[2][rank] + tables[3][rank];
}

#endif
