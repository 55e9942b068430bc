/* Each thread collects the series of its keys, so that only those are sorted as text. The keys are
   then dealt to their series, and each series is sorted by time. */
#include <config.h>

#include "load/series_order.h"

#include <assert.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/memory.h"
#include "base/slices.h"
#include "hash/murmur.h"
#include "load/key_column.h"
#include "table/key_map.h"
#include "table/key_order.h"

enum {
    KEYS_AT_ONCE = 32,
    INSERTION_MAX = 48,
};

/* What one thread has seen. */
struct series_slice {
    /* A series' number is first its count of keys, and then its place in `shares`. */
    struct key_map series;
    unsigned periods; /* a bit for each; that of PERIOD_NONE is for text other than "-" */
    size_t sketch_memory;
};

/* Where one thread's keys of one series go. */
struct series_share {
    const struct group *series;
    size_t place;
};

struct series_sorter {
    struct series_order *order;
    const struct group **groups;
    struct series_key *unsorted;
    struct series_share *shares;
    size_t *starts; /* of each series, and the end */
};

/* The key without its period. It is copied only if the period lies between other columns. */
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
    return held && wanted && period_can_make(held, wanted) ? wanted : held;
}

int64_t series_order_position(struct text name, enum period coarser)
{
    uint8_t coarse[PERIOD_NAME_MAX];
    int64_t position = 0;
    period_read((struct text){coarse, period_coarsen(name, coarser, coarse)}, &position);
    return position;
}

static int64_t position_of(struct text name, enum period wanted, unsigned *periods)
{
    if (text_is_dash(name))
        return SERIES_UNDATED;
    int64_t position = 0;
    const enum period held = period_read(name, &position);
    *periods |= 1U << held;
    return series_order_coarsen(held, wanted) == held ? position
                                                      : series_order_position(name, wanted);
}

static const struct group *count_key(struct key_map *map, struct text text, uint64_t hash)
{
    struct group *series = key_map_find(map, text, hash);
    if (!series)
        series = key_map_insert(map, text, hash);
    series->number++;
    return series;
}

/* Each step is taken for all of the keys, so that their cache misses overlap. */
static void collect_batch(const struct series_sorter *sorter, size_t start, size_t count,
                          struct series_slice *found, struct arena *texts)
{
    const struct series_order *order = sorter->order;
    struct series_key *keys = sorter->unsorted + start;
    struct text series[KEYS_AT_ONCE];
    uint64_t hashes[KEYS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        if (start + i + PREFETCH_DISTANCE < order->count) {
            const struct group *coming = sorter->groups[start + i + PREFETCH_DISTANCE];
            group_prefetch(coming);
            __builtin_prefetch(coming->key + CACHE_LINE);
        }
        const struct group *group = keys[i].group = sorter->groups[start + i];
        const struct text period = key_column_value(group_key(group), order->period_column);
        series[i] = series_of(group_key(group), period, texts);
        hashes[i] = murmur_hash(series[i]);
        key_map_prefetch_slot(&found->series, hashes[i]);
        keys[i].position = position_of(period, order->coarsened, &found->periods);
        found->sketch_memory += sketch_memory(&group->sketch);
    }
    for (size_t i = 0; i < count; i++)
        key_map_prefetch_group(&found->series, series[i].size, hashes[i]);
    for (size_t i = 0; i < count; i++)
        keys[i].series = count_key(&found->series, series[i], hashes[i]);
}

static void collect_series(void *context, struct slice slice)
{
    const struct series_sorter *sorter = context;
    struct series_slice found = {0};
    struct arena texts = {0};
    for (size_t i = slice.start; i < slice.end; i += KEYS_AT_ONCE) {
        collect_batch(sorter, i, min_size(KEYS_AT_ONCE, slice.end - i), &found, &texts);
        arena_clear(&texts);
    }
    arena_free(&texts);
    sorter->order->slices[slice.number] = found;
}

/* Returns how many series there are. */
static size_t place_series(struct series_sorter *sorter)
{
    const struct series_order *order = sorter->order;
    size_t count = 0;
    for (size_t i = 0; i < order->slice_count; i++)
        count += order->slices[i].series.count;
    const struct group **list = memory_dense(count + 1, sizeof(struct group *));
    for (size_t i = 0, listed = 0; i < order->slice_count; i++) {
        listed += key_map_list(&order->slices[i].series, list + listed);
        key_map_drop_slots(&order->slices[i].series);
    }
    key_order_sort(list, count, order->threads);

    sorter->shares = memory_dense(count, sizeof *sorter->shares);
    sorter->starts = memory_dense(count + 1, sizeof *sorter->starts);
    size_t distinct = 0;
    const struct group *series = NULL;
    for (size_t i = 0, place = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            group_prefetch(list[i + PREFETCH_DISTANCE]);
        if (!series || !text_equal(group_key(series), group_key(list[i]))) {
            series = list[i];
            sorter->starts[distinct++] = place;
        }
        sorter->shares[i] = (struct series_share){series, place};
        place += (size_t)list[i]->number;
        ((struct group *)list[i])->number = i;
    }
    sorter->starts[distinct] = order->count;
    free(list);
    return distinct;
}

static void deal(void *context, struct slice slice)
{
    struct series_sorter *sorter = context;
    for (size_t i = slice.start; i < slice.end; i++) {
        if (i + PREFETCH_DISTANCE < slice.end)
            __builtin_prefetch(sorter->unsorted[i + PREFETCH_DISTANCE].series);
        struct series_key key = sorter->unsorted[i];
        struct series_share *share = &sorter->shares[key.series->number];
        key.series = share->series;
        assert(share->place < sorter->order->count);
        sorter->order->keys[share->place++] = key;
    }
}

static int compare_times(const void *left, const void *right)
{
    const struct series_key *a = left;
    const struct series_key *b = right;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return text_compare(group_key(a->group), group_key(b->group));
}

static void sort_series(void *context, struct slice slice)
{
    const struct series_sorter *sorter = context;
    for (size_t series = slice.start; series < slice.end; series++) {
        struct series_key *keys = sorter->order->keys + sorter->starts[series];
        const size_t count = sorter->starts[series + 1] - sorter->starts[series];
        if (count > INSERTION_MAX) {
            qsort(keys, count, sizeof *keys, compare_times);
            continue;
        }
        for (size_t i = 1; i < count; i++) {
            const struct series_key key = keys[i];
            size_t at = i;
            for (; at && compare_times(&key, &keys[at - 1]) < 0; at--)
                keys[at] = keys[at - 1];
            keys[at] = key;
        }
    }
}

bool series_order_make(struct series_order *order, const struct groups *groups)
{
    const size_t count = order->count = groups_count(groups);
    assert(count > 0);
    memory_map_large_blocks();
    const size_t slices = order->slice_count = slices_count(count, order->threads);
    order->slices = memory_zeroed(slices, sizeof *order->slices);
    struct series_sorter sorter = {order, groups_list(groups),
                                   .unsorted = memory_dense(count, sizeof *sorter.unsorted)};
    slices_run(collect_series, &sorter, count, slices);
    free(sorter.groups);

    unsigned periods = 0;
    for (size_t i = 0; i < slices; i++) {
        periods |= order->slices[i].periods;
        order->sketch_memory += order->slices[i].sketch_memory;
    }
    order->period = periods ? (enum period)__builtin_ctz(periods) : PERIOD_NONE;
    const bool agree = !periods || (order->period && periods == 1U << order->period);
    if (agree) {
        const size_t series_count = place_series(&sorter);
        order->keys = memory_dense(count, sizeof *order->keys);
        slices_run(deal, &sorter, count, slices);
        slices_run(sort_series, &sorter, series_count, min_size(slices, series_count));
    }
    free(sorter.unsorted);
    free(sorter.shares);
    free(sorter.starts);
    return agree;
}

bool series_order_starts(const struct series_order *order, size_t index)
{
    assert(index < order->count);
    const struct series_key *key = &order->keys[index];
    return index == 0 || key[-1].position == SERIES_UNDATED || key[-1].series != key->series;
}
