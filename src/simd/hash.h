/* Hashing an element in each lane. Part of kernel.c; kernel.h has the contracts. */
#ifndef PFCLI_SIMD_HASH_H
#define PFCLI_SIMD_HASH_H

#include "simd/primitives.h"

/* `bits` is what each lane has left of its element, from this word on. */
static ALWAYS_INLINE lanes absorb_tail(lanes hash, lanes word, lanes bits)
{
    return lanes_select(lanes_above(bits, 0), MURMUR_ABSORB(lanes_times, hash, word), hash);
}

static ALWAYS_INLINE lanes absorb(lanes hash, lanes word, lanes bits)
{
    const lanes mixed = MURMUR_MIX(lanes_times, word);
    return absorb_tail(hash, lanes_select(lanes_above(bits, 63), mixed, lanes_low_bits(word, bits)),
                       bits);
}

static __attribute__((noinline)) lanes hash_one_by_one(struct text text, const struct span *spans)
{
    uint64_t hashes[LANE_COUNT];
    for (size_t i = 0; i < LANE_COUNT; i++)
        hashes[i] = murmur_hash(span_text(text.data, spans[i]));
    lanes loaded;
    memcpy(&loaded, hashes, sizeof loaded);
    return loaded;
}

static ALWAYS_INLINE lanes hash_lanes(struct text text, const struct span *spans)
{
    const lanes sizes = lanes_sizes(spans);
    lanes hash = MURMUR_START(lanes_times, sizes);
    lanes bits = sizes << 3;
    lanes words[2];
    size_t offset = 0;

    lanes_load(text.data, spans, words);
    while (lanes_any(lanes_above(bits, 127))) {
        hash = absorb(absorb(hash, words[0], bits), words[1], bits - 64);
        bits -= 128;
        offset += 16;
        /* Lanes that are done keep reading, and the last may run out of text. */
        if (UNLIKELY(spans[LANE_COUNT - 1].start + offset + 16 > text.size + TEXT_PADDING))
            return hash_one_by_one(text, spans);
        lanes_load(text.data + offset, spans, words);
    }
    hash = absorb(hash, words[0], bits);
    hash = absorb_tail(hash, lanes_low_bits(words[1], bits - 64), bits - 64);
    return MURMUR_FINISH(lanes_times, hash);
}

static size_t hash_spans(struct text text, const struct span spans[BATCH_ROOM], size_t count,
                         uint8_t floor, uint64_t hashes[BATCH_ROOM])
{
    /* A hash ranks above the floor when that many bits above its index are zero. */
    const uint64_t low_rank_bits = mask_below(floor) << INDEX_BITS;
    const size_t left_over = count % LANE_COUNT;
    const struct span *const end = spans + count - left_over;
    size_t kept = 0;
    for (; spans < end; spans += LANE_COUNT)
        kept += lanes_keep(hashes + kept, hash_lanes(text, spans), low_rank_bits);

    if (left_over) {
        struct span filled[LANE_COUNT];
        uint64_t last[LANE_COUNT];
        for (size_t i = 0; i < LANE_COUNT; i++)
            filled[i] = spans[min_size(i, left_over - 1)];
        lanes_keep(last, hash_lanes(text, filled), 0);
        for (size_t i = 0; i < left_over; i++) {
            hashes[kept] = last[i];
            kept += (last[i] & low_rank_bits) == 0;
        }
    }
    return kept;
}

#endif
