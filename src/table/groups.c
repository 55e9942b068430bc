#include <config.h>

#include "table/groups.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/span.h"
#include "hash/murmur.h"
#include "simd/bits.h"
#include "table/budget.h"
#include "table/key_map.h"
#include "table/key_order.h"

enum {
    SHARD_COUNT = 1 << GROUPS_SHARD_BITS,
    /* A longer run gains nothing from having its start fetched early. */
    PREFETCHED_HASHES = 16,
    /* A batch holds a lock for less time than it takes to sleep and wake. Without spinning, two
       threads take about a tenth longer when there are many keys. */
    SPIN_LIMIT = 4000,
    /* A smaller table may grow before the limit is checked. */
    WATCHED_TABLE_MIN = 4096,
};

/* Threads share the groups, and lock only the shard that a key's hash picks. */
struct shard {
    _Alignas(CACHE_LINE) pthread_mutex_t lock;
    struct key_map map;
    struct budget_growth growth; /* since it was locked */
};

struct groups {
    struct shard shards[SHARD_COUNT];
    struct sketch_description description;
    struct budget budget;    /* its fell_back changes only while all shards are locked */
    pthread_mutex_t growing; /* near the limit, one table grows at a time */
};

static size_t shard_of(uint64_t key_hash)
{
    return (size_t)(key_hash >> (64 - GROUPS_SHARD_BITS));
}

static struct group *find_or_create(struct shard *shard, struct text key, uint64_t key_hash,
                                    const struct groups *groups)
{
    struct group *group = key_map_find(&shard->map, key, key_hash);
    if (group)
        return group;
    group = key_map_insert(&shard->map, key, key_hash);
    group->sketch = sketch_empty(groups_description(groups));
    shard->growth.keys += key.size + BUDGET_GROUP_OVERHEAD;
    return group;
}

static void lock_shard(struct shard *shard)
{
    unsigned tries = 0;
    while (tries < SPIN_LIMIT && pthread_mutex_trylock(&shard->lock) != 0)
        tries++;
    if (tries == SPIN_LIMIT)
        pthread_mutex_lock(&shard->lock);
}

static void fall_back(struct groups *groups)
{
    for (size_t i = 0; i < SHARD_COUNT; i++)
        pthread_mutex_lock(&groups->shards[i].lock);
    if (!groups->budget.fell_back) {
        const size_t count = groups_count(groups);
        const struct group **list = groups_list(groups);
        size_t memory = 0;
        size_t peak = 0;
        for (size_t i = 0; i < count; i++) {
            struct sketch *sketch = (struct sketch *)&list[i]->sketch;
            sketch_fold(sketch, PRECISION_MIN);
            memory += sketch_memory(sketch);
            peak += sketch_peak_memory(sketch);
        }
        free(list);
        groups->budget.sketch_memory = memory;
        groups->budget.peak_memory = peak;
        groups->budget.fell_back = true;
    }
    for (size_t i = 0; i < SHARD_COUNT; i++)
        pthread_mutex_unlock(&groups->shards[i].lock);
}

/* Falls back or fails if the groups do not fit, or if a table has had no room to grow. */
static bool unlock_shard(struct groups *groups, struct shard *shard, bool is_full,
                         struct error *error)
{
    const bool could_fall_back = budget_can_fall_back(&groups->budget);
    is_full |= budget_spend(&groups->budget, &shard->growth) && !budget_fits(&groups->budget, 0);
    pthread_mutex_unlock(&shard->lock);
    if (is_full && could_fall_back) {
        fall_back(groups);
        is_full = !budget_fits(&groups->budget, 0);
    }
    return !is_full || budget_refuse(&groups->budget, groups_description(groups).precision, error);
}

static void merge(const struct groups *groups, struct shard *shard, struct sketch *sketch,
                  const struct sketch *source)
{
    const struct sketch_growth before = {sketch_memory(sketch), sketch_peak_memory(sketch)};
    sketch_merge(sketch, source);
    if (groups->budget.fell_back)
        sketch_fold(sketch, PRECISION_MIN);
    shard->growth.sketches.memory += sketch_memory(sketch) - before.memory;
    shard->growth.sketches.peak += sketch_peak_memory(sketch) - before.peak;
}

bool groups_merge(struct groups *groups, struct text key, const struct sketch *source,
                  struct error *error)
{
    const uint64_t key_hash = murmur_hash(key);
    struct shard *shard = &groups->shards[shard_of(key_hash)];
    lock_shard(shard);
    merge(groups, shard, &find_or_create(shard, key, key_hash, groups)->sketch, source);
    return unlock_shard(groups, shard, false, error);
}

static void add_runs(struct shard *shard, const struct sketch_run *runs, size_t count)
{
    const struct sketch_growth growth = sketch_add_runs(runs, count);
    shard->growth.sketches.memory += growth.memory;
    shard->growth.sketches.peak += growth.peak;
}

/* Stops, and returns false, where the sketch's table must double and has no room for that. */
static bool add_run_near_limit(struct groups *groups, struct shard *shard, struct sketch_run run)
{
    struct sketch *sketch = run.sketch;
    while (sketch_holds_hashes(sketch) && sketch_memory(sketch) >= WATCHED_TABLE_MIN) {
        const size_t added = sketch_add_in_place(sketch, run.hashes, run.count);
        if (added == run.count)
            return true;
        const struct hash_set set = sketch_hashes(sketch);
        const bool doubles = set.count < hash_limit(sketch_precision(sketch));
        pthread_mutex_lock(&groups->growing);
        const bool has_room =
            budget_fits(&groups->budget, doubles ? sketch_peak_memory(sketch) : 0);
        if (has_room)
            add_runs(shard, &(struct sketch_run){sketch, run.hashes + added, 1}, 1);
        budget_spend(&groups->budget, &shard->growth);
        pthread_mutex_unlock(&groups->growing);
        if (!has_room || !budget_fits(&groups->budget, 0))
            return false;
        run = (struct sketch_run){sketch, run.hashes + added, run.count - added};
    }
    add_runs(shard, &run, 1);
    return true;
}

/* Returns false if the groups do not fit, even if nothing has grown. Otherwise a file that was too
   large would pass when it is read again. */
static bool merge_into_shard(struct shard *shard, const struct groups *groups,
                             struct keyed_run *const *items, size_t count)
{
    struct sketch *sketches[BATCH_MAX];
    for (size_t i = 0; i < count; i++) {
        sketches[i] = &find_or_create(shard, items[i]->key, items[i]->key_hash, groups)->sketch;
        sketch_prefetch(sketches[i], 0);
    }
    for (size_t i = 0; i < count; i++)
        merge(groups, shard, sketches[i], items[i]->sketch);
    return budget_fits(&groups->budget, 0);
}

/* Returns false if it has stopped for lack of room. */
static bool add_to_shard(struct shard *shard, struct groups *groups, struct keyed_run *const *items,
                         size_t count)
{
    struct group *targets[BATCH_MAX];
    struct sketch_run runs[BATCH_MAX];
    assert(count > 0);
    /* With many groups each step of a look-up misses the cache, so the misses start together. */
    for (size_t i = 0; i < count; i++)
        key_map_prefetch_slot(&shard->map, items[i]->key_hash);
    for (size_t i = 0; i < count; i++)
        key_map_prefetch_group(&shard->map, items[i]->key.size, items[i]->key_hash);
    if (items[0]->count == 0)
        return merge_into_shard(shard, groups, items, count);
    for (size_t i = 0; i < count; i++) {
        struct group *group = find_or_create(shard, items[i]->key, items[i]->key_hash, groups);
        targets[i] = group;
        runs[i] = (struct sketch_run){&group->sketch, items[i]->hashes, items[i]->count};
        for (size_t at = 0; at < min_size(items[i]->count, PREFETCHED_HASHES); at++)
            sketch_prefetch(&group->sketch, items[i]->hashes[at]);
        if (items[i]->count > PREFETCHED_HASHES)
            items[i]->needed_zeros = sketch_needed_zeros(&group->sketch);
    }
    if (groups_description(groups).precision == PRECISION_MIN ||
        budget_could_double(&groups->budget, 0)) {
        add_runs(shard, runs, count);
    } else {
        for (size_t i = 0; i < count; i++)
            if (!add_run_near_limit(groups, shard, runs[i]))
                return false;
    }
    /* Last, since runs that found no room are added again. */
    for (size_t i = 0; i < count; i++)
        targets[i]->number += runs[i].count;
    return true;
}

/* Unlocks the shard. After falling back, the runs are added again, which does no harm. */
static bool add_and_unlock(struct groups *groups, struct shard *shard,
                           struct keyed_run *const *items, size_t count, struct error *error)
{
    while (!add_to_shard(shard, groups, items, count)) {
        if (!unlock_shard(groups, shard, true, error))
            return false;
        lock_shard(shard);
    }
    return unlock_shard(groups, shard, false, error);
}

bool groups_add(struct groups *groups, struct keyed_run *items, size_t count, struct error *error)
{
    struct keyed_run *by_shard[SHARD_COUNT][BATCH_MAX];
    size_t counts[SHARD_COUNT] = {0};
    assert(count <= BATCH_MAX);
    for (size_t i = 0; i < count; i++) {
        const size_t shard = shard_of(items[i].key_hash);
        by_shard[shard][counts[shard]++] = &items[i];
    }
    /* Threads start at different shards, and leave those that are busy for a second round, so that
       they do not queue behind each other. */
    const size_t first =
        count ? shard_of(items[0].count ? items[0].hashes[0] : items[0].key_hash) : 0;
    for (size_t turn = 0; turn < 2 * (size_t)SHARD_COUNT; turn++) {
        const size_t index = (first + turn) % SHARD_COUNT;
        struct shard *shard = &groups->shards[index];
        if (counts[index] == 0)
            continue;
        if (turn >= SHARD_COUNT)
            lock_shard(shard);
        else if (pthread_mutex_trylock(&shard->lock) != 0)
            continue;
        if (!add_and_unlock(groups, shard, by_shard[index], counts[index], error))
            return false;
        counts[index] = 0;
    }
    return true;
}

void groups_borrow(struct groups *groups, size_t size)
{
    groups->budget.borrowed += size;
}

void groups_repay(struct groups *groups, size_t size)
{
    groups->budget.borrowed -= size;
}

bool groups_can_lend(const struct groups *groups)
{
    return budget_can_lend(&groups->budget);
}

bool groups_try_borrow(struct groups *groups, size_t size)
{
    if (!budget_could_double(&groups->budget, groups->budget.borrowed + size))
        return false;
    groups_borrow(groups, size);
    return true;
}

size_t groups_count(const struct groups *groups)
{
    size_t count = 0;
    for (size_t i = 0; i < SHARD_COUNT; i++)
        count += groups->shards[i].map.count;
    return count;
}

const struct group *groups_find(struct groups *groups, struct text key)
{
    const uint64_t key_hash = murmur_hash(key);
    return key_map_find(&groups->shards[shard_of(key_hash)].map, key, key_hash);
}

const struct group **groups_list(const struct groups *groups)
{
    const struct group **list = memory_dense(groups_count(groups) + 1, sizeof(struct group *));
    size_t count = 0;
    for (size_t i = 0; i < SHARD_COUNT; i++)
        count += key_map_list(&groups->shards[i].map, list + count);
    return list;
}

const struct group **groups_sorted(const struct groups *groups)
{
    const struct group **list = groups_list(groups);
    key_order_sort(list, groups_count(groups), 1);
    return list;
}

void groups_clear(struct groups *groups)
{
    for (size_t i = 0; i < SHARD_COUNT; i++)
        key_map_free(&groups->shards[i].map);
    groups->budget.peak_memory = 0;
    groups->budget.key_memory = 0;
    groups->budget.sketch_memory = 0;
    groups->budget.fell_back = false;
}

void groups_keep(struct groups *groups, const struct group *const *kept, size_t count)
{
    struct groups *copy = groups_new(SIZE_MAX);
    struct error never;
    for (size_t i = 0; i < count; i++)
        groups_merge(copy, group_key(kept[i]), &kept[i]->sketch, &never);
    groups_clear(groups);
    /* A merge that passes the memory limit is made all the same. */
    const struct group **list = groups_list(copy);
    for (size_t i = 0; i < count; i++)
        groups_merge(groups, group_key(list[i]), &list[i]->sketch, &never);
    free(list);
    groups_free(copy);
}

struct groups *groups_new(size_t memory_limit)
{
    struct groups *groups = memset(memory_aligned(sizeof *groups), 0, sizeof *groups);
    groups->description = (struct sketch_description){.precision = PRECISION_MIN};
    groups->budget.memory_limit = memory_limit;
    pthread_mutex_init(&groups->growing, NULL);
    for (size_t i = 0; i < SHARD_COUNT; i++)
        pthread_mutex_init(&groups->shards[i].lock, NULL);
    return groups;
}

void groups_describe(struct groups *groups, struct sketch_description description)
{
    assert(groups_count(groups) == 0);
    groups->description = description;
}

struct sketch_description groups_description(const struct groups *groups)
{
    struct sketch_description description = groups->description;
    if (groups->budget.fell_back)
        description.precision = PRECISION_MIN;
    return description;
}

void groups_allow_fallback(struct groups *groups)
{
    assert(groups_count(groups) == 0);
    groups->budget.may_fall_back = true;
}

bool groups_fell_back(const struct groups *groups)
{
    return groups->budget.fell_back && groups->description.precision > PRECISION_MIN;
}

void groups_free(struct groups *groups)
{
    groups_clear(groups);
    for (size_t i = 0; i < SHARD_COUNT; i++)
        pthread_mutex_destroy(&groups->shards[i].lock);
    pthread_mutex_destroy(&groups->growing);
    free(groups);
}
