/* Holds sketches of every precision, however they were put together, against their hashes. */
#include <config.h>

#include "check.h"
#include "hll/overlap.h"
#include "hll/window.h"
#include "table/groups.h"

enum {
    POOL_SIZE = 1200000,
    SERIES_LENGTH = 150,
};

static uint64_t seed;

/* They all differ, and rise. */
static uint64_t pool[POOL_SIZE];

static struct sketch sketch_of(unsigned precision, size_t first, size_t end)
{
    struct sketch sketch = sketch_empty((struct sketch_description){.precision = precision});
    sketch_add_runs(&(struct sketch_run){&sketch, pool + first, end - first}, 1);
    return sketch;
}

static void check_holds(const struct sketch *sketch, unsigned precision, size_t count)
{
    CHECK(sketch_precision(sketch) == precision);
    const bool is_set = precision > PRECISION_MIN &&
                        (precision == PRECISION_EXACT || count <= (size_t)1 << (precision - 3));
    const struct estimate estimate = estimate_sketch(sketch);
    CHECK(sketch_holds_hashes(sketch) == is_set && estimate.is_exact == (is_set || count == 0));
    CHECK(estimate.low >= sketch_used(sketch) && estimate.low <= estimate.count);
    if (is_set) {
        const struct hash_set set = sketch_hashes(sketch);
        uint64_t *hashes = hash_set_list(&set);
        CHECK(set.count == count && memcmp(hashes, pool, count * sizeof *pool) == 0);
        CHECK(estimate.low == count && estimate.high == count);
        free(hashes);
    }
    const unsigned bits = register_precision(precision);
    uint8_t *ranks = memory_zeroed(2, register_count(bits));
    for (size_t i = 0; i < count; i++)
        if (ranks[hash_index(pool[i], bits)] < hash_rank(pool[i], bits))
            ranks[hash_index(pool[i], bits)] = hash_rank(pool[i], bits);
    sketch_copy_ranks(sketch, ranks + register_count(bits));
    CHECK(memcmp(ranks, ranks + register_count(bits), register_count(bits)) == 0);
    free(ranks);
}

/* One run has three hashes over and over, and then each of `count` twice. */
static void check_repeats(unsigned precision, size_t count)
{
    const size_t start = 1000 + random_below(&seed, 1000);
    const size_t length = start + 2 * count;
    uint64_t *hashes = memory_zeroed(length, sizeof *hashes);
    for (size_t i = 0; i < length; i++)
        hashes[i] = pool[i < start ? i % 3 : (i - start) / 2];
    struct sketch sketch = sketch_empty((struct sketch_description){.precision = precision});
    sketch_add_runs(&(struct sketch_run){&sketch, hashes, length}, 1);
    check_holds(&sketch, precision, count);
    sketch_free(&sketch);
    free(hashes);
}

static unsigned precision_from(unsigned lowest)
{
    return lowest + random_below(&seed, PRECISION_EXACT + 1 - lowest);
}

/* Two parts that overlap, one of them finer, meet in both orders and are then folded. */
static void check_parts(unsigned precision, size_t count)
{
    for (size_t order = 0; order < 2; order++) {
        const size_t cut = 1 + random_below(&seed, (uint32_t)count);
        struct sketch parts[] = {sketch_of(precision, 0, cut),
                                 sketch_of(precision_from(precision), cut / 2, count)};
        sketch_merge(&parts[order], &parts[!order]);
        check_holds(&parts[order], precision, count);
        const unsigned lower = PRECISION_MIN + random_below(&seed, precision + 1 - PRECISION_MIN);
        sketch_fold(&parts[order], lower);
        sketch_fold(&parts[order], precision);
        check_holds(&parts[order], lower, count);
        sketch_free(&parts[0]);
        sketch_free(&parts[1]);
    }
}

static void check_overlap(void)
{
    struct sketch a = sketch_of(20, 0, 100000);
    struct sketch b = sketch_of(15, 99000, 102000);
    struct overlap got = overlap_estimate(&a, &b);
    CHECK(got.both.is_exact && got.both.count == 1000 && got.either.count == 102000);
    CHECK(got.only_a == 99000 && got.only_b == 2000);

    sketch_free(&b);
    got = overlap_estimate(&b, &a);
    CHECK(got.both.is_exact && got.both.count == 0 && got.only_b == 100000);

    b = sketch_of(21, 50000, 600000);
    got = overlap_estimate(&a, &b);
    CHECK(got.a.is_exact && got.a.count == 100000 && !got.b.is_exact && !got.both.is_exact);
    CHECK(got.both.count > 49000 && got.both.count < 51000);
    sketch_free(&a);
    sketch_free(&b);
}

static void check_window(size_t length, unsigned lowest, uint32_t most)
{
    struct sketch series[SERIES_LENGTH];
    const struct tag *tags[2];
    CHECK(tag_parse(text_of("lines"), &tags[0]) && tag_parse(text_of("1=ip"), &tags[1]));
    struct window window = {.length = length};
    for (size_t i = 0; i < SERIES_LENGTH; i++) {
        const size_t first = random_below(&seed, 40 * most);
        const size_t count = random_below(&seed, 5) ? random_below(&seed, most) : 0;
        const bool is_finer = random_below(&seed, 2 * (uint32_t)length);
        series[i] = sketch_of(lowest + is_finer, first, first + count);
        series[i].tag = tags[random_below(&seed, 2 * (uint32_t)length) == 0];

        struct sketch whole = {0};
        for (size_t j = i + 1 - min_size(i + 1, length); j <= i; j++)
            sketch_merge(&whole, &series[j]);
        const struct tag *tag;
        window_add(&window, (int64_t)i, &series[i]);
        const struct estimate got = window_estimate(&window, &tag);
        const struct estimate expected = estimate_sketch(&whole);
        CHECK(got.count == expected.count && got.high == expected.high);
        CHECK(got.is_exact == expected.is_exact && tag == whole.tag);
        sketch_free(&whole);
    }
    for (size_t i = 0; i < SERIES_LENGTH; i++)
        sketch_free(&series[i]);
    window_free(&window);
}

/* Each key gets a MiB of registers. */
static void check_fallback(size_t limit, size_t keys, unsigned expected)
{
    struct groups *groups = groups_new(limit);
    groups_describe(groups, (struct sketch_description){.precision = 20});
    groups_allow_fallback(groups);
    struct sketch sketch = sketch_of(20, 0, 140000);
    struct error error;
    for (size_t key = 0; key < keys; key++)
        CHECK(groups_merge(groups, (struct text){(uint8_t *)&key, sizeof key}, &sketch, &error));
    CHECK(groups_fell_back(groups) == (expected == PRECISION_MIN));
    const struct group **list = groups_list(groups);
    for (size_t i = 0; i < keys; i++)
        CHECK(sketch_precision(&list[i]->sketch) == expected);
    check_holds(&list[0]->sketch, expected, 140000);
    free(list);
    sketch_free(&sketch);
    groups_free(groups);
}

/* With a table that such hashes could crowd, this would take hours. */
static void check_crafted(unsigned shift)
{
    for (uint64_t i = 0; i < POOL_SIZE; i++)
        pool[i] = i << shift;
    check_parts(PRECISION_EXACT, POOL_SIZE);
}

int main(void)
{
    struct error error;
    CHECK(kernel_select(getenv("PFCLI_KERNEL"), &error));
    /* The first is 0, which a table must not take for a free slot. */
    for (size_t i = 1; i < POOL_SIZE; i++)
        pool[i] = pool[i - 1] + 1 + random_next(&seed) % (UINT64_MAX / POOL_SIZE);

    for (unsigned precision = PRECISION_MIN; precision <= PRECISION_EXACT; precision++) {
        const size_t limit = (size_t)1 << (precision - 3);
        for (size_t count = limit - 1; count <= limit + 1; count++)
            check_parts(precision, count);
    }
    for (size_t count = 1; count < 300; count++)
        check_parts(15, count);
    for (size_t count = 3; count < 10000; count += 1 + count / 8) {
        check_repeats(PRECISION_MIN, count);
        check_repeats(15, count);
    }
    check_overlap();
    for (size_t length = 2; length < 100; length *= 6) {
        check_window(length, PRECISION_MIN, 300);
        check_window(length, 15, 2000);
        check_window(length, 15, 10000);
        check_window(length, PRECISION_MAX, 300);
    }
    check_fallback(SIZE_MAX, 256, 20);
    check_fallback(SIZE_MAX, 257, PRECISION_MIN);
    check_fallback(5000000, 4, 20);
    check_fallback(5000000, 9, PRECISION_MIN);
    check_crafted(0);
    check_crafted(40);
    return 0;
}
