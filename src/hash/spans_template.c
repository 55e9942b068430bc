#include <config.h>

#include "hash/spans.h"

#include <assert.h>

#include "simd/primitives_template.h"

static ALWAYS_INLINE lanes absorb_whole(lanes hash, lanes word)
{
    return MURMUR_ABSORB(lanes_times, hash, MURMUR_MIX(lanes_times, word));
}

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

/* Each lane hashes one span, 16 bytes a step, and counts down the bits that it has left. The first
   loop runs while every lane has a whole step left, and the second while any has. With spans of 35
   and 20 bytes each loop runs once, and the lines after them take the last 3 bytes of the first.
   Lanes compare only by "above", so -bits > -128 stands for bits < 128. */
static ALWAYS_INLINE lanes hash_lanes(struct text text, const struct span *spans)
{
    const lanes sizes = lanes_sizes(spans);
    lanes hash = MURMUR_START(lanes_times, sizes);
    lanes bits = sizes << 3;
    lanes words[2];
    size_t offset = 0;

    lanes_load(text.data, spans, words);
    while (lanes_any(lanes_above(bits, 127))) {
        if (lanes_any(lanes_above(-bits, -128)))
            break;
        hash = absorb_whole(absorb_whole(hash, words[0]), words[1]);
        bits -= 128;
        offset += 16;
        lanes_load(text.data + offset, spans, words);
    }
    while (lanes_any(lanes_above(bits, 127))) {
        hash = absorb(absorb(hash, words[0], bits), words[1], bits - 64);
        bits -= 128;
        offset += 16;
        /* Lanes that are done keep reading, and the last lane could pass the padding. */
        if (UNLIKELY(spans[LANE_COUNT - 1].start + offset + 16 > text.size + TEXT_PADDING))
            return hash_one_by_one(text, spans);
        lanes_load(text.data + offset, spans, words);
    }
    hash = absorb(hash, words[0], bits);
    hash = absorb_tail(hash, lanes_low_bits(words[1], bits - 64), bits - 64);
    return MURMUR_FINISH(lanes_times, hash);
}

static size_t hash_and_keep(struct text text, const struct span *spans, size_t count,
                            uint64_t zeros, uint64_t *hashes)
{
    assert(count <= BATCH_MAX);
    const size_t left_over = count % LANE_COUNT;
    const struct span *const end = spans + count - left_over;
    size_t kept = 0;
    for (; spans < end; spans += LANE_COUNT) {
        const lanes hash = hash_lanes(text, spans);
        kept += lanes_keep(hashes + kept, hash, lanes_without(hash, zeros));
    }

    if (left_over) {
        struct span filled[LANE_COUNT];
        uint64_t last[LANE_COUNT];
        for (size_t i = 0; i < LANE_COUNT; i++)
            filled[i] = spans[min_size(i, left_over - 1)];
        const lanes hash = hash_lanes(text, filled);
        memcpy(last, &hash, sizeof last);
        for (size_t i = 0; i < left_over; i++) {
            hashes[kept] = last[i];
            kept += (last[i] & zeros) == 0;
        }
    }
    return kept;
}

void KERNEL(hash_each)(struct text text, const struct span spans[BATCH_ROOM], size_t count,
                       uint64_t hashes[BATCH_ROOM])
{
    hash_and_keep(text, spans, count, 0, hashes);
}

/* Whether the spans differ much in size, judging by the first few. */
static bool are_uneven(const struct span *spans, size_t count)
{
    enum {
        SAMPLE = 32
    };
    if (LANE_COUNT == 1 || count < SAMPLE)
        return false;
    uint32_t total = 0;
    uint32_t longest = 0;
    for (size_t i = 0; i < SAMPLE; i++) {
        const uint32_t size = spans[i].end - spans[i].start;
        total += size;
        longest = size > longest ? size : longest;
    }
    return longest > total / SAMPLE * 2 + 16;
}

/* Parts the spans into those shorter than the limit and the rest, both in their old order, and
   returns how many are shorter. `longer` may be `spans`. */
static size_t divide_by_size(const struct span *spans, size_t count, uint32_t limit,
                             struct span *shorter, struct span *longer)
{
    size_t short_count = 0;
    size_t i = 0;
    for (; i + LANE_COUNT <= count; i += LANE_COUNT) {
        lanes both;
        memcpy(&both, spans + i, sizeof both);
        const lanes sizes = lanes_sizes(spans + i);
        lanes_keep(longer + i - short_count, both, lanes_above(sizes, limit - 1));
        short_count +=
            lanes_keep(shorter + short_count, both, lanes_above(-sizes, -(int64_t)limit));
    }
    for (; i < count; i++) {
        const struct span span = spans[i];
        shorter[short_count] = longer[i - short_count] = span;
        short_count += span.end - span.start < limit;
    }
    return short_count;
}

/* Lanes wait for the longest element among them, so like sizes are put together. */
size_t KERNEL(hash_set)(struct text text, const struct span spans[BATCH_ROOM], size_t count,
                        uint64_t zeros, uint64_t hashes[BATCH_ROOM])
{
    struct span shorter[BATCH_ROOM];
    struct span longer[BATCH_ROOM];
    size_t kept = 0;
    const bool is_uneven = are_uneven(spans, count);
    for (uint32_t limit = 16; is_uneven && count > 4 * LANE_COUNT && limit <= 1024; limit *= 2) {
        const size_t short_count = divide_by_size(spans, count, limit, shorter, longer);
        kept += hash_and_keep(text, shorter, short_count, zeros, hashes + kept);
        spans = longer;
        count -= short_count;
    }
    return kept + hash_and_keep(text, spans, count, zeros, hashes + kept);
}
