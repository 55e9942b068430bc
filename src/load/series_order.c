/* A sample of the series gives the bounds of buckets, each small enough to stay in a core's cache.
   Threads deal the keys into those, and then sort a bucket at a time. */
#include <config.h>

#include "load/series_order.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/slices.h"

enum {
    BUCKETS_MAX = UINT8_MAX + 1,
    KEYS_PER_BUCKET = 1024,
    SAMPLES_PER_BUCKET = 4,
};

/* What one thread has seen of its slice. */
struct findings {
    size_t places[BUCKETS_MAX]; /* its count in each bucket, and then its next place there */
    unsigned periods;           /* a bit for each; that of PERIOD_NONE is for text other than "-" */
    size_t sketch_memory;
};

struct sorter {
    struct series_order *order;
    const struct group **groups;
    struct series_key *unsorted;
    uint8_t *buckets; /* of each unsorted key */
    struct findings *findings;
    size_t bucket_count; /* a power of two */
    struct text bounds[BUCKETS_MAX];
    size_t starts[BUCKETS_MAX + 1];
    atomic_size_t next_bucket;
};

struct text series_order_period(const struct series_order *order, struct text key)
{
    struct text period = {0};
    assert(order->period_column > 0);
    for (size_t i = 0; i < order->period_column; i++)
        text_split(&key, '\t', &period);
    return period;
}

/* Only a period between other columns calls for a copy. */
static struct text series_of(struct text key, struct text period, struct arena *texts)
{
    const size_t before = (size_t)(period.data - key.data);
    const struct text after = text_after(key, min_size(before + period.size + 1, key.size));
    if (before == 0)
        return after;
    if (after.size == 0)
        return (struct text){key.data, before - 1};
    uint8_t *series = arena_reserve(texts, before + after.size);
    memcpy(series, key.data, before);
    memcpy(series + before, after.data, after.size);
    return arena_keep(texts, before + after.size);
}

enum period series_order_coarsen(enum period held, enum period wanted)
{
    return held && wanted && calendar_can_make(held, wanted) ? wanted : held;
}

int64_t series_order_position(struct text name, enum period coarser)
{
    uint8_t coarse[BUCKET_NAME_MAX];
    int64_t position = 0;
    calendar_read_bucket((struct text){coarse, calendar_coarsen(name, coarser, coarse)}, &position);
    return position;
}

static int64_t position_of(struct text name, enum period wanted, unsigned *periods)
{
    if (text_equal(name, text_of("-")))
        return SERIES_UNDATED;
    int64_t position = 0;
    const enum period held = calendar_read_bucket(name, &position);
    *periods |= 1U << held;
    return series_order_coarsen(held, wanted) == held ? position
                                                      : series_order_position(name, wanted);
}

static int compare_texts(const void *a, const void *b)
{
    return text_compare(*(const struct text *)a, *(const struct text *)b);
}

static void choose_bounds(struct sorter *sorter)
{
    struct series_order *order = sorter->order;
    sorter->bucket_count = 1;
    while (sorter->bucket_count < min_size(BUCKETS_MAX, order->count / KEYS_PER_BUCKET))
        sorter->bucket_count *= 2;
    struct text sample[BUCKETS_MAX * SAMPLES_PER_BUCKET];
    const size_t size = sorter->bucket_count * SAMPLES_PER_BUCKET;
    for (size_t i = 0; i < size; i++) {
        const struct text key = group_key(sorter->groups[order->count / size * i]);
        sample[i] = series_of(key, series_order_period(order, key), order->texts);
    }
    qsort(sample, size, sizeof *sample, compare_texts);
    for (size_t i = 0; i < sorter->bucket_count; i++)
        sorter->bounds[i] = sample[i * SAMPLES_PER_BUCKET];
}

static void choose_buckets(void *context, struct slice slice)
{
    struct sorter *sorter = context;
    const struct series_order *order = sorter->order;
    struct findings found = {0};
    struct arena texts = order->texts[slice.number];
    for (size_t i = slice.start; i < slice.end; i++) {
        if (i + PREFETCH_DISTANCE < slice.end)
            group_prefetch(sorter->groups[i + PREFETCH_DISTANCE]);
        const struct group *group = sorter->groups[i];
        const struct text period = series_order_period(order, group_key(group));
        const struct text series = series_of(group_key(group), period, &texts);
        sorter->unsorted[i] = (struct series_key){
            series, position_of(period, order->coarsened, &found.periods), group};
        size_t bucket = 0;
        for (size_t step = sorter->bucket_count / 2; step; step /= 2)
            bucket += step * (text_compare(sorter->bounds[bucket + step], series) <= 0);
        sorter->buckets[i] = (uint8_t)bucket;
        found.places[bucket]++;
        found.sketch_memory += sketch_memory(&group->sketch);
    }
    order->texts[slice.number] = texts;
    sorter->findings[slice.number] = found;
}

static void place_buckets(struct sorter *sorter, size_t slices)
{
    size_t place = 0;
    for (size_t bucket = 0; bucket < sorter->bucket_count; sorter->starts[++bucket] = place) {
        for (size_t slice = 0; slice < slices; slice++) {
            size_t *count = &sorter->findings[slice].places[bucket];
            place += *count;
            *count = place - *count;
        }
    }
}

static void deal(void *context, struct slice slice)
{
    struct sorter *sorter = context;
    size_t *places = sorter->findings[slice.number].places;
    for (size_t i = slice.start; i < slice.end; i++)
        sorter->order->keys[places[sorter->buckets[i]]++] = sorter->unsorted[i];
}

static int compare_keys(const void *left, const void *right)
{
    const struct series_key *a = left;
    const struct series_key *b = right;
    const int order = text_compare(a->series, b->series);
    if (order)
        return order;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return text_compare(group_key(a->group), group_key(b->group));
}

/* Buckets differ in size, so a thread takes the next one that is left, whatever its slice. */
static void sort_buckets(void *context, struct slice slice)
{
    (void)slice;
    struct sorter *sorter = context;
    for (size_t bucket; (bucket = sorter->next_bucket++) < sorter->bucket_count;) {
        struct series_key *keys = sorter->order->keys + sorter->starts[bucket];
        const size_t count = sorter->starts[bucket + 1] - sorter->starts[bucket];
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(keys[i].series.data);
        qsort(keys, count, sizeof *keys, compare_keys);
    }
}

bool series_order_make(struct series_order *order, const struct groups *groups)
{
    const size_t count = order->count = groups_count(groups);
    assert(count > 0);
    const size_t slices = order->text_count = slices_count(count, order->threads);
    order->texts = memory_zeroed(slices, sizeof *order->texts);
    struct sorter sorter = {
        .order = order,
        .groups = groups_list(groups),
        .unsorted = memory_dense(count, sizeof *sorter.unsorted),
        .buckets = memory_dense(count, 1),
        .findings = memory_zeroed(slices, sizeof *sorter.findings),
    };
    choose_bounds(&sorter);
    slices_run(choose_buckets, &sorter, count, slices);
    free(sorter.groups);

    unsigned periods = 0;
    for (size_t i = 0; i < slices; i++) {
        periods |= sorter.findings[i].periods;
        order->sketch_memory += sorter.findings[i].sketch_memory;
    }
    order->period = periods ? (enum period)__builtin_ctz(periods) : PERIOD_NONE;
    const bool agree = !periods || (order->period && periods == 1U << order->period);
    if (agree) {
        order->keys = memory_dense(count, sizeof *order->keys);
        place_buckets(&sorter, slices);
        slices_run(deal, &sorter, count, slices);
    }
    free(sorter.unsorted);
    free(sorter.buckets);
    free(sorter.findings);
    if (agree)
        slices_run(sort_buckets, &sorter, count, slices);
    return agree;
}

bool series_order_starts(const struct series_order *order, size_t index)
{
    const struct series_key *key = &order->keys[index];
    return index == 0 || key[-1].position == SERIES_UNDATED ||
           !text_equal(key[-1].series, key->series);
}

void series_order_free(struct series_order *order)
{
    for (size_t i = 0; i < order->text_count; i++)
        arena_free(&order->texts[i]);
    free(order->texts);
    free(order->keys);
}
