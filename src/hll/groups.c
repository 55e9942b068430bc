#include <config.h>

#include "hll/groups.h"

#include <assert.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/span.h"
#include "hash/murmur.h"
#include "hll/group_pool.h"
#include "hll/key_order.h"
#include "simd/bits.h"

enum {
    SHARD_BITS = 4,
    SHARD_COUNT = 1 << SHARD_BITS,
    FEWEST_SLOTS = 16,
    /* Anyone can make keys that collide under MurmurHash. Those that find no slot this near go
       into a tree, so they cost log n and not n. */
    PROBE_LIMIT = 24,
    /* A batch holds a lock for less time than it takes to sleep and wake. Without spinning, two
       threads take about a tenth longer when there are many keys. */
    SPIN_LIMIT = 4000,
    /* What malloc adds to a block, such as a group's list. */
    ALLOCATOR_OVERHEAD = 16,
    /* The most that a group takes beside its key and its sketch's data, with its four slots. */
    GROUP_OVERHEAD = 128,
    FINE_MEMORY_MAX = 256 * 1024 * 1024,
};

struct slot {
    uint64_t key_hash;
    struct group *group;
};

/* An item of the tree. One that has only its key serves to look the key up. */
struct overflow {
    struct text key;
    struct slot slot;
    struct overflow *next;
};

/* An item and its node in the tree. */
#define OVERFLOW_MEMORY (sizeof(struct overflow) + (size_t)4 * ALLOCATOR_OVERHEAD)

/* What a change under a shard's lock has added. The first depends a little on the order of the
   keys, so the others decide on falling back. */
struct growth {
    size_t table;
    size_t keys; /* with GROUP_OVERHEAD for each */
    size_t sketches;
};

/* Threads share the groups, and lock only the shard that a key's hash picks. */
struct shard {
    _Alignas(CACHE_LINE) pthread_mutex_t lock;
    struct slot *slots;
    size_t slot_count; /* 0 or a power of two */
    size_t group_count;
    struct group_pool pool;
    void *tree;
    struct overflow *overflows;
    struct growth growth; /* since it was locked */
};

struct groups {
    struct shard shards[SHARD_COUNT];
    struct sketch_description description;
    size_t memory_limit;
    atomic_size_t table_memory;
    atomic_size_t key_memory;
    atomic_size_t sketch_memory;
    bool may_fall_back;
    atomic_bool fell_back; /* changes only while all shards are locked */
};

static size_t shard_of(uint64_t key_hash)
{
    return (size_t)(key_hash >> (64 - SHARD_BITS));
}

static int compare_overflows(const void *a, const void *b)
{
    return text_compare(((const struct overflow *)a)->key, ((const struct overflow *)b)->key);
}

/* Returns the slot that holds the key or the empty one where it belongs, or NULL if neither is
   within PROBE_LIMIT. */
static struct slot *find_slot(struct shard *shard, struct text key, uint64_t key_hash)
{
    for (size_t probe = 0; probe < PROBE_LIMIT; probe++) {
        struct slot *slot = &shard->slots[(key_hash + probe) & (shard->slot_count - 1)];
        if (!slot->group || (slot->key_hash == key_hash && text_equal(group_key(slot->group), key)))
            return slot;
    }
    return NULL;
}

static void place(struct shard *shard, struct slot placed)
{
    for (size_t probe = 0; probe < PROBE_LIMIT; probe++) {
        struct slot *slot = &shard->slots[(placed.key_hash + probe) & (shard->slot_count - 1)];
        if (!slot->group) {
            *slot = placed;
            return;
        }
    }
    struct overflow *overflow = memory_zeroed(1, sizeof *overflow);
    *overflow = (struct overflow){group_key(placed.group), placed, shard->overflows};
    shard->overflows = overflow;
    shard->growth.table += OVERFLOW_MEMORY;
    if (!tsearch(overflow, &shard->tree, compare_overflows))
        memory_exhausted();
}

static struct group *find(struct shard *shard, struct text key, uint64_t key_hash)
{
    if (shard->slot_count == 0)
        return NULL;
    const struct slot *slot = find_slot(shard, key, key_hash);
    /* A key is in the tree only while all its slots are taken. */
    if (slot)
        return slot->group;
    const struct overflow wanted = {.key = key};
    struct overflow *const *found = tfind(&wanted, &shard->tree, compare_overflows);
    return found ? (*found)->slot.group : NULL;
}

/* Returns the items, which the caller frees. */
static struct overflow *empty_tree(struct shard *shard)
{
    struct overflow *const items = shard->overflows;
    for (const struct overflow *item = items; item; item = item->next)
        tdelete(item, &shard->tree, compare_overflows);
    shard->overflows = NULL;
    return items;
}

static void double_slots(struct shard *shard)
{
    struct slot *old = shard->slots;
    const size_t old_count = shard->slot_count;
    shard->slot_count = old_count ? old_count * 2 : FEWEST_SLOTS;
    shard->slots = memory_dense(shard->slot_count, sizeof *old);
    memset(shard->slots, 0, shard->slot_count * sizeof *old);
    shard->growth.table += (shard->slot_count - old_count) * sizeof *old;
    for (struct overflow *item = empty_tree(shard), *next; item; item = next) {
        next = item->next;
        shard->growth.table -= OVERFLOW_MEMORY;
        place(shard, item->slot);
        free(item);
    }
    /* Gathering the taken slots first spares a branch that is a toss-up. */
    size_t taken = 0;
    for (size_t i = 0; i < old_count; i++) {
        old[taken] = old[i];
        taken += old[i].group != NULL;
    }
    for (size_t i = 0; i < taken; i++)
        place(shard, old[i]);
    free(old);
}

static struct group *find_or_create(struct shard *shard, struct text key, uint64_t key_hash,
                                    const struct groups *groups)
{
    struct group *group = find(shard, key, key_hash);
    if (group)
        return group;
    if (shard->group_count++ >= shard->slot_count / 2)
        double_slots(shard);
    shard->growth.table -= shard->pool.spent;
    group = group_pool_take(&shard->pool, key);
    shard->growth.table += shard->pool.spent + ALLOCATOR_OVERHEAD;
    shard->growth.keys += key.size + GROUP_OVERHEAD;
    group->sketch = sketch_empty(groups_description(groups));
    place(shard, (struct slot){key_hash, group});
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

static size_t memory_of(const struct groups *groups)
{
    return groups->table_memory + groups->sketch_memory;
}

static void fall_back(struct groups *groups)
{
    for (size_t i = 0; i < SHARD_COUNT; i++)
        pthread_mutex_lock(&groups->shards[i].lock);
    if (!groups->fell_back) {
        const size_t count = groups_count(groups);
        const struct group **list = groups_list(groups);
        size_t memory = 0;
        for (size_t i = 0; i < count; i++) {
            struct sketch *sketch = (struct sketch *)&list[i]->sketch;
            sketch_fold(sketch, PRECISION_MIN);
            memory += sketch_memory(sketch);
        }
        free(list);
        groups->sketch_memory = memory;
        groups->fell_back = true;
    }
    for (size_t i = 0; i < SHARD_COUNT; i++)
        pthread_mutex_unlock(&groups->shards[i].lock);
}

static bool check_memory(struct groups *groups, struct error *error)
{
    if (groups->may_fall_back && !groups->fell_back) {
        const size_t sketches = groups->sketch_memory;
        if (sketches <= FINE_MEMORY_MAX && sketches + groups->key_memory <= groups->memory_limit)
            return true;
        fall_back(groups);
    }
    if (memory_of(groups) <= groups->memory_limit)
        return true;
    const unsigned precision = groups_description(groups).precision;
    if (precision == PRECISION_EXACT)
        return error_set(error,
                         "an exact count needs more than %zu bytes; raise --max-memory, or leave "
                         "out --exact",
                         groups->memory_limit);
    if (precision > PRECISION_MIN)
        return error_set(error,
                         "precision %u needs more than %zu bytes here; lower --precision, or raise "
                         "--max-memory",
                         precision, groups->memory_limit);
    return error_set(error,
                     "too many groups: they need more than %zu bytes; group by a field with fewer "
                     "values, or raise --max-memory",
                     groups->memory_limit);
}

static bool unlock_shard(struct groups *groups, struct shard *shard, struct error *error)
{
    const struct growth growth = shard->growth;
    shard->growth = (struct growth){0};
    if (growth.keys) {
        groups->table_memory += growth.table;
        groups->key_memory += growth.keys;
    }
    if (growth.sketches)
        groups->sketch_memory += growth.sketches;
    pthread_mutex_unlock(&shard->lock);
    return !(growth.keys || growth.sketches) || check_memory(groups, error);
}

bool groups_merge(struct groups *groups, struct text key, const struct sketch *source,
                  struct error *error)
{
    const uint64_t key_hash = murmur_hash(key);
    struct shard *shard = &groups->shards[shard_of(key_hash)];
    lock_shard(shard);
    struct sketch *sketch = &find_or_create(shard, key, key_hash, groups)->sketch;
    shard->growth.sketches -= sketch_memory(sketch);
    sketch_merge(sketch, source);
    if (groups->fell_back)
        sketch_fold(sketch, PRECISION_MIN);
    shard->growth.sketches += sketch_memory(sketch);
    return unlock_shard(groups, shard, error);
}

/* With many groups each step of a look-up misses the cache, so the misses are started together.
   gcc drops a call to a function that only prefetches, so this must be inlined. */
static ALWAYS_INLINE void prefetch_groups(const struct shard *shard,
                                          const struct keyed_run *const *items, size_t count)
{
    const size_t mask = shard->slot_count - 1;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&shard->slots[items[i]->key_hash & mask]);
        __builtin_prefetch(&shard->slots[(items[i]->key_hash + 2) & mask]);
    }
    for (size_t i = 0; i < count; i++) {
        const struct slot *slot = &shard->slots[items[i]->key_hash & mask];
        if (slot->group && slot->key_hash != items[i]->key_hash)
            slot = &shard->slots[(items[i]->key_hash + 1) & mask];
        const struct group *group = slot->group;
        if (group && slot->key_hash == items[i]->key_hash) {
            __builtin_prefetch(group);
            __builtin_prefetch(group->key + min_size(items[i]->key.size, CACHE_LINE));
        }
    }
}

static void add_to_shard(struct shard *shard, const struct groups *groups,
                         const struct keyed_run *const *items, size_t count)
{
    struct sketch_run runs[BATCH_MAX];
    assert(count > 0);
    if (shard->slot_count > FEWEST_SLOTS)
        prefetch_groups(shard, items, count);
    for (size_t i = 0; i < count; i++) {
        struct group *group = find_or_create(shard, items[i]->key, items[i]->key_hash, groups);
        runs[i] = (struct sketch_run){&group->sketch, items[i]->hashes, items[i]->count};
        sketch_prefetch(&group->sketch, items[i]->hashes[0]);
    }
    shard->growth.sketches += sketch_add_runs(runs, count);
}

bool groups_add(struct groups *groups, const struct keyed_run *items, size_t count,
                struct error *error)
{
    const struct keyed_run *by_shard[SHARD_COUNT][BATCH_MAX];
    size_t counts[SHARD_COUNT] = {0};
    assert(count <= BATCH_MAX);
    for (size_t i = 0; i < count; i++) {
        const size_t shard = shard_of(items[i].key_hash);
        by_shard[shard][counts[shard]++] = &items[i];
    }
    /* Threads start at different shards, so that they do not queue behind each other. */
    for (size_t turn = 0; count && turn < SHARD_COUNT; turn++) {
        const size_t index = (shard_of(items[0].hashes[0]) + turn) % SHARD_COUNT;
        struct shard *shard = &groups->shards[index];
        if (counts[index] == 0)
            continue;
        lock_shard(shard);
        add_to_shard(shard, groups, by_shard[index], counts[index]);
        if (!unlock_shard(groups, shard, error))
            return false;
    }
    return true;
}

size_t groups_count(const struct groups *groups)
{
    size_t count = 0;
    for (size_t i = 0; i < SHARD_COUNT; i++)
        count += groups->shards[i].group_count;
    return count;
}

const struct group **groups_list(const struct groups *groups)
{
    const struct group **list = memory_dense(groups_count(groups) + 1, sizeof(struct group *));
    size_t count = 0;
    for (const struct shard *shard = groups->shards; shard < groups->shards + SHARD_COUNT;
         shard++) {
        /* An empty slot is written too, to spare a branch, and the next one takes its place. */
        for (size_t i = 0; i < shard->slot_count; i++) {
            list[count] = shard->slots[i].group;
            count += shard->slots[i].group != NULL;
        }
        for (const struct overflow *item = shard->overflows; item; item = item->next)
            list[count++] = item->slot.group;
    }
    return list;
}

const struct group **groups_sorted(const struct groups *groups)
{
    const struct group **list = groups_list(groups);
    key_order_sort(list, groups_count(groups), 1);
    return list;
}

static void free_group(struct group *group)
{
    if (group)
        sketch_free(&group->sketch);
}

void groups_clear(struct groups *groups)
{
    for (struct shard *shard = groups->shards; shard < groups->shards + SHARD_COUNT; shard++) {
        for (struct overflow *item = empty_tree(shard), *next; item; item = next) {
            next = item->next;
            free_group(item->slot.group);
            free(item);
        }
        for (size_t i = 0; i < shard->slot_count; i++)
            free_group(shard->slots[i].group);
        free(shard->slots);
        group_pool_free(&shard->pool);
        shard->slots = NULL;
        shard->slot_count = shard->group_count = 0;
    }
    groups->table_memory = 0;
    groups->key_memory = 0;
    groups->sketch_memory = 0;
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
    groups->memory_limit = memory_limit;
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
    if (groups->fell_back)
        description.precision = PRECISION_MIN;
    return description;
}

void groups_allow_fallback(struct groups *groups)
{
    assert(groups_count(groups) == 0);
    groups->may_fall_back = true;
}

bool groups_fell_back(const struct groups *groups)
{
    return groups->fell_back && groups->description.precision > PRECISION_MIN;
}

void groups_free(struct groups *groups)
{
    groups_clear(groups);
    for (size_t i = 0; i < SHARD_COUNT; i++)
        pthread_mutex_destroy(&groups->shards[i].lock);
    free(groups);
}
