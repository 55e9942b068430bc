/* MurmurHash64A mixes each whole 8-byte word of an element and absorbs it. The last 1 to 7 bytes,
   the tail, are absorbed unmixed. Here each lane of a vector does so for an element of its own. */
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

static ALWAYS_INLINE size_t furthest_start(const struct span *spans)
{
    uint32_t furthest = 0;
    for (size_t i = 0; i < LANE_COUNT; i++)
        furthest = spans[i].start > furthest ? spans[i].start : furthest;
    return furthest;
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
    const size_t furthest = lanes_any(lanes_above(bits, 127)) ? furthest_start(spans) : 0;
    while (lanes_any(lanes_above(bits, 127))) {
        hash = absorb(absorb(hash, words[0], bits), words[1], bits - 64);
        bits -= 128;
        offset += 16;
        /* Lanes that are done keep reading, and could pass the padding. */
        if (UNLIKELY(furthest + offset + 16 > text.size + TEXT_PADDING))
            return hash_one_by_one(text, spans);
        lanes_load(text.data + offset, spans, words);
    }
    hash = absorb(hash, words[0], bits);
    hash = absorb_tail(hash, lanes_low_bits(words[1], bits - 64), bits - 64);
    return MURMUR_FINISH(lanes_times, hash);
}

enum {
    /* A run is a stretch of spans that are hashed together: a multiple of RUN_STEP, up to this. */
    RUN_SPANS = 64,
    RUN_STEP = 8,
    RUN_VECTORS = RUN_SPANS / LANE_COUNT,
    /* Every lane of a run works, and reads, as far as the longest span needs. */
    RUN_SPREAD_MAX = 32,
};
_Static_assert(RUN_SPREAD_MAX + 16 <= TEXT_PADDING, "a run reads no further than the padding");

struct size_range {
    uint32_t least;
    uint32_t most;
};

static ALWAYS_INLINE struct size_range run_sizes(const struct span *spans, size_t count)
{
    /* A range for each place in a step lets the compiler use vectors. */
    uint32_t least[RUN_STEP];
    uint32_t most[RUN_STEP] = {0};
    memset(least, UINT8_MAX, sizeof least);
    for (const struct span *at = spans; at < spans + count; at += RUN_STEP) {
        for (size_t i = 0; i < RUN_STEP; i++) {
            const uint32_t size = at[i].end - at[i].start;
            least[i] = size < least[i] ? size : least[i];
            most[i] = size > most[i] ? size : most[i];
        }
    }
    struct size_range range = {UINT32_MAX, 0};
    for (size_t i = 0; i < RUN_STEP; i++) {
        range.least = least[i] < range.least ? least[i] : range.least;
        range.most = most[i] > range.most ? most[i] : range.most;
    }
    return range;
}

/* Absorbs the word at `offset` of every span, with only the steps that some size calls for. */
static ALWAYS_INLINE void absorb_column(lanes *hashes, const lanes *words, const lanes *bits,
                                        size_t vectors, struct size_range range, size_t offset)
{
    if (range.least >= offset + 8) {
        for (size_t i = 0; i < vectors; i++)
            hashes[i] = absorb_whole(hashes[i], words[i]);
    } else if (range.most >= offset + 8) {
        for (size_t i = 0; i < vectors; i++)
            hashes[i] = absorb(hashes[i], words[i], bits[i] - 8 * offset);
    } else if (range.most > offset) {
        for (size_t i = 0; i < vectors; i++) {
            const lanes left = bits[i] - 8 * offset;
            hashes[i] = absorb_tail(hashes[i], lanes_low_bits(words[i], left), left);
        }
    }
}

static ALWAYS_INLINE size_t finish_run(const lanes *hashes, size_t vectors, uint64_t zeros,
                                       uint64_t *out)
{
    size_t kept = 0;
    for (size_t i = 0; i < vectors; i++) {
        const lanes hash = MURMUR_FINISH(lanes_times, hashes[i]);
        if (zeros) {
            kept += lanes_keep(out + kept, hash, lanes_without(hash, zeros));
        } else {
            memcpy(out + kept, &hash, sizeof hash);
            kept += LANE_COUNT;
        }
    }
    return kept;
}

/* Hashes spans of like size a word at a time. That spares multiplications, and each loop is short
   enough for the CPU to overlap many of its rounds. */
static ALWAYS_INLINE size_t hash_run(const uint8_t *text, const struct span *spans, size_t count,
                                     struct size_range range, uint64_t zeros, uint64_t *out)
{
    assert(count <= RUN_SPANS && count % RUN_STEP == 0);
    assert(range.most - range.least <= RUN_SPREAD_MAX);
    const size_t vectors = count / LANE_COUNT;
    lanes hashes[RUN_VECTORS];
    lanes bits[RUN_VECTORS];
    lanes columns[2][RUN_VECTORS];
    if (range.least == range.most) {
        for (size_t i = 0; i < vectors; i++) {
            hashes[i] = (lanes){0} + MURMUR_START(murmur_times, range.most);
            bits[i] = (lanes){0} + 8 * (uint64_t)range.most;
        }
    } else {
        for (size_t i = 0; i < vectors; i++) {
            const lanes sizes = lanes_sizes(spans + i * LANE_COUNT);
            hashes[i] = MURMUR_START(lanes_times, sizes);
            bits[i] = sizes << 3;
        }
    }
    for (size_t offset = 0; offset < range.most; offset += 16) {
        for (size_t i = 0; i < vectors; i++) {
            lanes words[2];
            lanes_load(text + offset, spans + i * LANE_COUNT, words);
            columns[0][i] = words[0];
            columns[1][i] = words[1];
        }
        absorb_column(hashes, columns[0], bits, vectors, range, offset);
        absorb_column(hashes, columns[1], bits, vectors, range, offset + 8);
    }
    return finish_run(hashes, vectors, zeros, out);
}

/* Does the same for spans that have no whole word. */
static ALWAYS_INLINE size_t hash_short_run(const uint8_t *text, const struct span *spans,
                                           size_t count, uint64_t zeros, uint64_t *out)
{
    lanes hashes[RUN_VECTORS];
    for (size_t i = 0; i < count / LANE_COUNT; i++) {
        const lanes sizes = lanes_sizes(spans + i * LANE_COUNT);
        lanes words[2];
        lanes_load(text, spans + i * LANE_COUNT, words);
        hashes[i] = absorb_tail(MURMUR_START(lanes_times, sizes),
                                lanes_low_bits(words[0], sizes << 3), sizes);
    }
    return finish_run(hashes, count / LANE_COUNT, zeros, out);
}

static size_t hash_and_keep(struct text text, const struct span *spans, size_t count,
                            uint64_t zeros, uint64_t *hashes)
{
    assert(count <= BATCH_MAX);
    const size_t left_over = count % LANE_COUNT;
    const struct span *const end = spans + count - left_over;
    size_t kept = 0;
    while (LANES_MULTIPLY_SLOWLY && end - spans >= RUN_STEP) {
        const size_t size = min_size((size_t)(end - spans) / RUN_STEP * RUN_STEP, RUN_SPANS);
        const struct size_range range = run_sizes(spans, size);
        if (range.most - range.least > RUN_SPREAD_MAX)
            break;
        kept += range.most < sizeof(uint64_t)
                    ? hash_short_run(text.data, spans, size, zeros, hashes + kept)
                    : hash_run(text.data, spans, size, range, zeros, hashes + kept);
        spans += size;
    }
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
