/* A sample of the keys gives the bounds of buckets. Threads deal the keys into those, and then
   sort a bucket at a time by radix. */
#include <config.h>

#include "table/key_order.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/endian.h"
#include "base/memory.h"
#include "base/slices.h"

enum {
    BUCKET_COUNT = UINT8_MAX + 1,
    SAMPLE_SIZE = 4 * BUCKET_COUNT,
    INSERTION_MAX = 24,
    SEARCHES_AT_ONCE = 16,
};

/* Most comparisons end within a key's first bytes, and then need not fetch the group. The head
   holds them as big-endian numbers, which compare as the bytes do. */
struct sortable {
    uint64_t head[GROUP_HEAD_SIZE / 8];
    const struct group *group;
};

struct key_sorter {
    const struct group **groups;
    struct sortable *unsorted;
    struct sortable *dealt;
    uint8_t *buckets;               /* of each unsorted key */
    size_t (*places)[BUCKET_COUNT]; /* each slice's count in a bucket, and then its next place */
    struct sortable bounds[BUCKET_COUNT];
    size_t starts[BUCKET_COUNT + 1];
    atomic_size_t next_bucket;
};

static uint64_t head_word(const struct group *group, size_t start)
{
    const size_t size = min_size(group->key_size, start + 8) - min_size(group->key_size, start);
    /* Two shifts, because one of 64 bits is undefined. */
    const uint64_t beyond = UINT64_MAX >> 4 * size >> 4 * size;
    return __builtin_bswap64(load_le64(group->key + start)) & ~beyond;
}

static struct sortable make_sortable(const struct group *group)
{
    return (struct sortable){{head_word(group, 0), head_word(group, 8)}, group};
}

static inline bool precedes(const struct sortable *a, const struct sortable *b)
{
    if (a->head[0] != b->head[0])
        return a->head[0] < b->head[0];
    if (a->head[1] != b->head[1])
        return a->head[1] < b->head[1];
    return text_compare(group_key(a->group), group_key(b->group)) < 0;
}

static int compare_keys(const void *a, const void *b)
{
    return text_compare(group_key(((const struct sortable *)a)->group),
                        group_key(((const struct sortable *)b)->group));
}

static void sort_by_insertion(struct sortable *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const struct sortable item = items[i];
        size_t at = i;
        for (; at && precedes(&item, &items[at - 1]); at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static uint8_t head_byte(const struct sortable *item, size_t depth)
{
    return (uint8_t)(item->head[depth / 8] >> (56 - depth % 8 * 8));
}

/* The heads agree before `depth`. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than GROUP_HEAD_SIZE. */
static void sort_by_radix(struct sortable *items, struct sortable *spare, size_t count,
                          size_t depth)
{
    if (count <= INSERTION_MAX) {
        sort_by_insertion(items, count);
        return;
    }
    if (depth == GROUP_HEAD_SIZE) {
        qsort(items, count, sizeof *items, compare_keys);
        return;
    }
    size_t places[UINT8_MAX + 1] = {0};
    size_t lowest = UINT8_MAX;
    size_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t byte = head_byte(&items[i], depth);
        places[byte]++;
        lowest = min_size(lowest, byte);
        highest = byte > highest ? byte : highest;
    }
    if (lowest < highest) {
        for (size_t byte = lowest, start = 0; byte <= highest; byte++) {
            start += places[byte];
            places[byte] = start - places[byte];
        }
        for (size_t i = 0; i < count; i++)
            spare[places[head_byte(&items[i], depth)]++] = items[i];
        memcpy(items, spare, count * sizeof *items);
    }
    for (size_t byte = lowest, start = 0; byte <= highest; start = places[byte++])
        if (places[byte] - start > 1)
            sort_by_radix(items + start, spare, places[byte] - start, depth + 1);
}

static void choose_bounds(struct key_sorter *sorter, size_t count)
{
    struct sortable sample[SAMPLE_SIZE];
    struct sortable spare[SAMPLE_SIZE];
    for (size_t i = 0; i < SAMPLE_SIZE; i++)
        sample[i] = make_sortable(sorter->groups[count / SAMPLE_SIZE * i]);
    sort_by_radix(sample, spare, SAMPLE_SIZE, 0);
    for (size_t i = 0; i < BUCKET_COUNT; i++)
        sorter->bounds[i] = sample[i * (SAMPLE_SIZE / BUCKET_COUNT)];
}

static void choose_buckets(void *context, struct slice slice)
{
    struct key_sorter *sorter = context;
    for (size_t i = slice.start; i < slice.end; i++) {
        if (i + PREFETCH_DISTANCE < slice.end)
            group_prefetch(sorter->groups[i + PREFETCH_DISTANCE]);
        sorter->unsorted[i] = make_sortable(sorter->groups[i]);
    }
    /* Several searches advance together, so that none waits for its own last step. */
    for (size_t start = slice.start; start < slice.end; start += SEARCHES_AT_ONCE) {
        const size_t count = min_size(SEARCHES_AT_ONCE, slice.end - start);
        size_t buckets[SEARCHES_AT_ONCE] = {0};
        for (size_t step = BUCKET_COUNT / 2; step; step /= 2)
            for (size_t i = 0; i < count; i++)
                buckets[i] += step * precedes(&sorter->bounds[buckets[i] + step],
                                              &sorter->unsorted[start + i]);
        for (size_t i = 0; i < count; i++) {
            sorter->buckets[start + i] = (uint8_t)buckets[i];
            sorter->places[slice.number][buckets[i]]++;
        }
    }
}

static void place_buckets(struct key_sorter *sorter, size_t slices)
{
    size_t place = 0;
    for (size_t bucket = 0; bucket < BUCKET_COUNT; sorter->starts[++bucket] = place) {
        for (size_t slice = 0; slice < slices; slice++) {
            place += sorter->places[slice][bucket];
            sorter->places[slice][bucket] = place - sorter->places[slice][bucket];
        }
    }
}

static void deal(void *context, struct slice slice)
{
    struct key_sorter *sorter = context;
    for (size_t i = slice.start; i < slice.end; i++)
        sorter->dealt[sorter->places[slice.number][sorter->buckets[i]]++] = sorter->unsorted[i];
}

/* Buckets differ in size, so a thread takes the next one that is left, whatever its slice. */
static void sort_buckets(void *context, struct slice slice)
{
    (void)slice;
    struct key_sorter *sorter = context;
    for (size_t bucket; (bucket = atomic_fetch_add(&sorter->next_bucket, 1)) < BUCKET_COUNT;) {
        const size_t start = sorter->starts[bucket];
        const size_t end = sorter->starts[bucket + 1];
        sort_by_radix(sorter->dealt + start, sorter->unsorted + start, end - start, 0);
        for (size_t i = start; i < end; i++)
            sorter->groups[i] = sorter->dealt[i].group;
    }
}

void key_order_sort(const struct group **groups, size_t count, unsigned threads)
{
    if (count < 2)
        return;
    const size_t slices = slices_count(count, threads);
    struct key_sorter sorter = {
        .groups = groups,
        .unsorted = memory_dense(count, sizeof(struct sortable)),
        .dealt = memory_dense(count, sizeof(struct sortable)),
        .buckets = memory_dense(count, 1),
        .places = memory_zeroed(slices, sizeof *sorter.places),
    };
    choose_bounds(&sorter, count);
    slices_run(choose_buckets, &sorter, count, slices);
    place_buckets(&sorter, slices);
    slices_run(deal, &sorter, count, slices);
    slices_run(sort_buckets, &sorter, count, slices);
    free(sorter.unsorted);
    free(sorter.dealt);
    free(sorter.buckets);
    free(sorter.places);
}
