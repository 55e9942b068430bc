/* Holds sketches, in both their forms, and windows of them against plain arrays of ranks. */
#include <config.h>

#include "check.h"
#include "codec/stream.h"
#include "hll/estimate.h"
#include "hll/window.h"
#include "simd/dispatch.h"

enum {
    PRECISION = 14,
    REGISTER_COUNT = 1 << PRECISION,
    RANK_MAX = 64 - PRECISION + 1,
    SERIES_LENGTH = 40,
};

struct shadowed {
    struct sketch sketch;
    uint8_t ranks[REGISTER_COUNT];
};

static uint64_t seed;

/* Adds a hash that has this index and rank. */
static void add_ranked(struct sketch *sketch, unsigned index, uint8_t rank)
{
    const uint64_t hash = UINT64_C(1) << (rank - 1) << sketch_precision(sketch) | index;
    sketch_add_runs(&(struct sketch_run){sketch, &hash, 1}, 1);
}

static void raise_rank(uint8_t *held, uint8_t rank)
{
    *held = *held > rank ? *held : rank;
}

static void merge_ranks(uint8_t *ranks, const uint8_t *source)
{
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        raise_rank(&ranks[i], source[i]);
}

static uint64_t estimate_array(const uint8_t *ranks)
{
    uint32_t counts[RANK_COUNT] = {0};
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        counts[ranks[i]]++;
    return estimate_ranks(counts, PRECISION).count;
}

/* Sizes spread over every power of two, and a narrow range of indexes makes repeats common. */
static void fill_within(struct shadowed *shadowed, unsigned size_bits)
{
    const uint32_t count = random_below(&seed, 1U << random_below(&seed, size_bits));
    const uint32_t range = random_below(&seed, 2) ? REGISTER_COUNT : 1500;
    *shadowed = (struct shadowed){0};
    for (uint32_t i = 0; i < count; i++) {
        const unsigned index = REGISTER_COUNT - 1 - random_below(&seed, range);
        const uint8_t rank = (uint8_t)(1 + random_below(&seed, RANK_MAX));
        add_ranked(&shadowed->sketch, index, rank);
        raise_rank(&shadowed->ranks[index], rank);
    }
}

static void fill(struct shadowed *shadowed)
{
    fill_within(shadowed, 14);
}

static void check_agrees(const struct shadowed *shadowed)
{
    size_t count;
    uint32_t *entries = sketch_list(&shadowed->sketch, &count);
    size_t used = 0;
    for (unsigned index = 0; index < REGISTER_COUNT; index++)
        if (shadowed->ranks[index])
            CHECK(used < count && entries[used++] == entry_make(index, shadowed->ranks[index]));
    free(entries);
    CHECK(used == count && used == sketch_used(&shadowed->sketch));
    uint8_t ranks[REGISTER_COUNT];
    sketch_copy_ranks(&shadowed->sketch, ranks);
    CHECK(memcmp(ranks, shadowed->ranks, sizeof ranks) == 0);
    CHECK(estimate_sketch(&shadowed->sketch).count == estimate_array(shadowed->ranks));
    CHECK(sketch_memory(&shadowed->sketch) <= 32 + 16 * used);
}

static void check_merge(void)
{
    static struct shadowed a;
    static struct shadowed b;
    fill(&a);
    fill(&b);
    check_agrees(&a);
    sketch_merge(&a.sketch, &b.sketch);
    merge_ranks(a.ranks, b.ranks);
    check_agrees(&a);
    check_agrees(&b);
    sketch_free(&a.sketch);
    sketch_free(&b.sketch);
}

/* Runs of any length give the registers, and take the memory, that single hashes do. */
static void check_runs(void)
{
    static struct shadowed shadowed;
    shadowed = (struct shadowed){0};
    struct sketch singly = {0};
    const uint32_t range = 1U << random_below(&seed, PRECISION + 1);
    size_t memory = 0;
    for (int round = 0; round < 40; round++) {
        uint64_t hashes[256];
        const size_t count = random_below(&seed, 2U << random_below(&seed, 8));
        for (size_t i = 0; i < count; i++) {
            const unsigned index = random_below(&seed, range);
            const uint8_t rank = (uint8_t)(1 + random_below(&seed, RANK_MAX));
            hashes[i] = UINT64_C(1) << (rank - 1) << PRECISION | index;
            add_ranked(&singly, index, rank);
            raise_rank(&shadowed.ranks[index], rank);
        }
        memory += sketch_add_runs(&(struct sketch_run){&shadowed.sketch, hashes, count}, 1).memory;
        check_agrees(&shadowed);
        CHECK(memory == sketch_memory(&shadowed.sketch) && memory == sketch_memory(&singly));
    }
    sketch_free(&singly);
    sketch_free(&shadowed.sketch);
}

/* Element 0 has the hash 0, which a table must not take for a free slot. */
static void check_exact_window(size_t length, uint32_t element_count)
{
    uint64_t *hashes = memory_zeroed(element_count, sizeof *hashes);
    int64_t *seen = memory_zeroed(element_count, sizeof *seen);
    for (size_t i = 1; i < element_count; i++)
        hashes[i] = random_next(&seed);
    struct window window = {.length = length};
    int64_t position = 1;
    for (int step = 0; step < 400; step++) {
        position += random_below(&seed, 3);
        struct sketch day = sketch_empty((struct sketch_description){.precision = PRECISION_EXACT});
        for (uint32_t left = random_below(&seed, 3 + element_count / 20); left > 0; left--) {
            const uint32_t element = random_below(&seed, element_count);
            sketch_add_hashes(&day, &hashes[element], 1);
            seen[element] = position;
        }
        window_add(&window, position, &day);
        sketch_free(&day);
        uint64_t expected = 0;
        for (size_t i = 0; i < element_count; i++)
            expected += seen[i] && (size_t)(position - seen[i]) < length;
        const struct tag *tag;
        const struct estimate estimate = window_estimate(&window, &tag);
        CHECK(estimate.is_exact && estimate.count == expected);
    }
    window_free(&window);
    free(hashes);
    free(seen);
}

static void check_floor(void)
{
    struct sketch sketch = {0};
    for (uint8_t rank = 1; rank <= 3; rank++) {
        for (unsigned index = 0; index < REGISTER_COUNT; index++) {
            CHECK(sketch_floor(&sketch) < rank);
            add_ranked(&sketch, index, rank);
        }
    }
    CHECK(sketch_floor(&sketch) >= 2);
    sketch_free(&sketch);
    CHECK(sketch_floor(&sketch) == 0);
}

/* The sketches before `first_large` are all lists. */
static void check_series(struct window *window, size_t first_large)
{
    static struct shadowed series[SERIES_LENGTH];
    int64_t positions[SERIES_LENGTH];
    int64_t position = -20;
    for (size_t i = 0; i < SERIES_LENGTH; i++) {
        positions[i] = position += random_below(&seed, 4);
        fill_within(&series[i], i < first_large ? 11 : 14);
        uint8_t ranks[REGISTER_COUNT] = {0};
        for (size_t j = 0; j <= i; j++)
            if ((size_t)(position - positions[j]) < window->length)
                merge_ranks(ranks, series[j].ranks);
        const struct tag *tag;
        window_add(window, position, &series[i].sketch);
        const struct estimate estimate = window_estimate(window, &tag);
        CHECK(estimate.count == estimate_array(ranks));
        sketch_free(&series[i].sketch);
    }
}

static void check_window(size_t length)
{
    struct window window = {.length = length};
    for (size_t first_large = 0; first_large <= SERIES_LENGTH; first_large += SERIES_LENGTH / 4) {
        check_series(&window, first_large);
        window_clear(&window);
    }
    window_free(&window);
}

static void check_precision(unsigned precision)
{
    struct sketch sketch = sketch_empty((struct sketch_description){.precision = precision});
    const unsigned last = register_count(precision) - 1;
    add_ranked(&sketch, last, rank_max(precision));
    for (uint32_t i = 1; i < 200000; i++) {
        const uint64_t hash = random_next(&seed);
        sketch_add_hashes(&sketch, &hash, 1);
    }
    struct sketch copy = {0};
    sketch_merge(&copy, &sketch);
    CHECK(sketch_precision(&copy) == precision);
    size_t count;
    uint32_t *entries = sketch_list(&copy, &count);
    CHECK(entries[count - 1] == entry_make(last, rank_max(precision)));

    /* Twice the interval is four standard errors. */
    const struct estimate estimate = estimate_sketch(&copy);
    const uint64_t width = estimate.high - estimate.low;
    CHECK(estimate.count + width >= 200000 && estimate.count - width <= 200000);
    CHECK(width < 6600U >> (precision - PRECISION_MIN) / 2);
    free(entries);
    sketch_free(&sketch);
    sketch_free(&copy);
}

static void check_not_merged(struct text encoded)
{
    struct stream stream = {.cursor.rest = encoded, .at_end = true};
    struct stream_item item;
    struct sketch sketch = {0};
    struct error error;
    CHECK(stream_find(&stream, &item, &error) == STREAM_SKETCH);
    CHECK(!stream_merge(&stream, &item, &sketch, &error) && sketch_is_empty(&sketch));
    stream_free(&stream);
}

/* Each flaw is at the very end, after all that could have been merged. */
static void check_flawed_sketch_adds_nothing(enum sketch_format format, unsigned used)
{
    struct sketch sketch = {0};
    for (unsigned index = 0; index < used; index++)
        add_ranked(&sketch, index, (uint8_t)(1 + index % 7));
    struct buffer encoded = {0};
    stream_append_bare(&encoded, format, &sketch);
    buffer_push(&encoded, '!');
    check_not_merged(buffer_text(&encoded));
    encoded.size--;
    memset(encoded.data + encoded.size - 2, 0xff, 2);
    check_not_merged(buffer_text(&encoded));
    buffer_free(&encoded);
    sketch_free(&sketch);
}

/* The estimate rises with each rank, so the lowest and the highest bound every mixture. */
static void check_short_lists(uint8_t rank)
{
    struct shadowed shadowed = {0};
    for (unsigned index = 0; index < 300; index++) {
        CHECK(estimate_sketch(&shadowed.sketch).count == estimate_array(shadowed.ranks));
        add_ranked(&shadowed.sketch, index, rank);
        shadowed.ranks[index] = rank;
    }
    sketch_free(&shadowed.sketch);
}

int main(void)
{
    struct error error;
    CHECK(kernel_select(NULL, &error));
    for (size_t round = 0; round < 500; round++)
        check_merge();
    for (size_t round = 0; round < 100; round++)
        check_runs();
    check_floor();
    check_short_lists(1);
    check_short_lists(RANK_MAX);
    for (unsigned precision = PRECISION_MIN; precision <= PRECISION_MAX; precision++)
        check_precision(precision);
    for (unsigned used = 10; used <= 10000; used *= 1000) {
        check_flawed_sketch_adds_nothing(FORMAT_ASCII, used);
        check_flawed_sketch_adds_nothing(FORMAT_REDIS, used);
    }
    for (size_t length = 1; length <= 12; length++)
        check_window(length);
    check_window(WINDOW_ENDLESS);
    for (size_t length = 1; length < 200; length *= 3)
        for (uint32_t element_count = 2; element_count < 10000; element_count *= 2)
            check_exact_window(length, element_count);
    return 0;
}
