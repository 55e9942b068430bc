/* Holds sketches, in both their forms, and windows of them against plain arrays of ranks. */
#include <config.h>

#include "check.h"
#include "hll/estimate.h"
#include "hll/window.h"
#include "simd/dispatch.h"

enum {
    SERIES_LENGTH = 40
};

struct shadowed {
    struct sketch sketch;
    uint8_t ranks[REGISTER_COUNT];
};

static uint64_t seed;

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
    return estimate_ranks(counts, 14).count;
}

/* Sizes spread over every power of two, and a narrow range of indexes makes repeats common. */
static void fill(struct shadowed *shadowed)
{
    const uint32_t count = random_below(&seed, 1U << random_below(&seed, 14));
    const uint32_t range = random_below(&seed, 2) ? REGISTER_COUNT : 1500;
    *shadowed = (struct shadowed){0};
    for (uint32_t i = 0; i < count; i++) {
        const unsigned index = REGISTER_COUNT - 1 - random_below(&seed, range);
        const uint8_t rank = (uint8_t)(1 + random_below(&seed, RANK_MAX));
        sketch_raise(&shadowed->sketch, index, rank);
        raise_rank(&shadowed->ranks[index], rank);
    }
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
    struct error error;
    CHECK(sketch_merge(&a.sketch, &b.sketch, &error));
    merge_ranks(a.ranks, b.ranks);
    check_agrees(&a);
    check_agrees(&b);
    sketch_free(&a.sketch);
    sketch_free(&b.sketch);
}

static void check_floor(void)
{
    struct sketch sketch = {0};
    for (uint8_t rank = 1; rank <= 3; rank++) {
        for (unsigned index = 0; index < REGISTER_COUNT; index++) {
            CHECK(sketch_floor(&sketch) < rank);
            sketch_raise(&sketch, index, rank);
        }
    }
    CHECK(sketch_floor(&sketch) >= 2);
    sketch_free(&sketch);
    CHECK(sketch_floor(&sketch) == 0);
}

static void check_window(size_t length)
{
    static struct shadowed series[SERIES_LENGTH];
    int64_t positions[SERIES_LENGTH];
    struct window window = {.length = length};
    int64_t position = -20;
    for (size_t i = 0; i < SERIES_LENGTH; i++) {
        positions[i] = position += random_below(&seed, 4);
        fill(&series[i]);
        uint8_t ranks[REGISTER_COUNT] = {0};
        for (size_t j = 0; j <= i; j++)
            if ((size_t)(position - positions[j]) < length)
                merge_ranks(ranks, series[j].ranks);
        struct estimate estimate;
        struct error error;
        CHECK(window_advance(&window, position, &series[i].sketch, &estimate, &error));
        CHECK(estimate.count == estimate_array(ranks));
        sketch_free(&series[i].sketch);
    }
    window_clear(&window);
}

int main(void)
{
    struct error error;
    CHECK(kernel_select(NULL, &error));
    for (size_t round = 0; round < 500; round++)
        check_merge();
    check_floor();
    for (size_t length = 1; length <= 12; length++)
        check_window(length);
    check_window(WINDOW_ENDLESS);
    return 0;
}
