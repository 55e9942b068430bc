#include <config.h>

#include "table/key_map.h"

#include <search.h>
#include <stdlib.h>

#include "simd/bits.h"

enum {
    FEWEST_SLOTS = 16,
    /* Anyone can make keys that collide under MurmurHash. Those that find no slot this near go
       into a tree, so they cost log n and not n. */
    PROBE_LIMIT = 24,
};

/* An item of the tree. One that has only its key serves to look the key up. */
struct key_overflow {
    struct text key;
    struct key_slot slot;
    struct key_overflow *next;
};

struct group_block {
    struct group_block *older;
    _Alignas(struct group) uint8_t bytes[];
};

static void add_block(struct group_pool *pool, size_t needed)
{
    const size_t extra = sizeof(struct group_block) + GROUP_HEAD_SIZE;
    pool->spent += pool->left;
    const size_t usual = min_size(pool->spent, HUGE_PAGE - extra);
    pool->left = needed > usual ? needed : usual;
    struct group_block *block = memory_dense(1, extra + pool->left);
    block->older = pool->newest;
    pool->newest = block;
    pool->next = block->bytes;
}

static struct group *make_group(struct group_pool *pool, struct text key)
{
    const size_t step = _Alignof(struct group);
    const size_t size = (offsetof(struct group, key) + key.size + step - 1) / step * step;
    if (pool->left < size)
        add_block(pool, size);
    struct group *group = (void *)pool->next;
    pool->next += size;
    pool->left -= size;
    pool->spent += size;
    group->sketch = (struct sketch){0};
    group->number = 0;
    group->key_size = (uint32_t)key.size;
    if (key.size)
        memcpy(group->key, key.data, key.size);
    return group;
}

static int compare_overflows(const void *a, const void *b)
{
    return text_compare(((const struct key_overflow *)a)->key,
                        ((const struct key_overflow *)b)->key);
}

/* Returns the slot that holds the key or the empty one where it belongs, or NULL if neither is
   within PROBE_LIMIT. */
static ALWAYS_INLINE struct key_slot *find_slot(struct key_map *map, struct text key,
                                                uint64_t key_hash)
{
    for (size_t probe = 0; probe < PROBE_LIMIT; probe++) {
        struct key_slot *slot = &map->slots[(key_hash + probe) & (map->slot_count - 1)];
        if (!slot->group || (slot->key_hash == key_hash && text_equal(group_key(slot->group), key)))
            return slot;
    }
    return NULL;
}

static void place(struct key_map *map, struct key_slot placed)
{
    for (size_t probe = 0; probe < PROBE_LIMIT; probe++) {
        struct key_slot *slot = &map->slots[(placed.key_hash + probe) & (map->slot_count - 1)];
        if (!slot->group) {
            *slot = placed;
            return;
        }
    }
    struct key_overflow *overflow = memory_zeroed(1, sizeof *overflow);
    *overflow = (struct key_overflow){group_key(placed.group), placed, map->overflows};
    map->overflows = overflow;
    if (!tsearch(overflow, &map->tree, compare_overflows))
        memory_exhausted();
}

struct group *key_map_find(struct key_map *map, struct text key, uint64_t key_hash)
{
    if (map->slot_count == 0)
        return NULL;
    const struct key_slot *slot = find_slot(map, key, key_hash);
    /* A key is in the tree only while all its slots are taken. */
    if (slot)
        return slot->group;
    const struct key_overflow wanted = {.key = key};
    struct key_overflow *const *found = tfind(&wanted, &map->tree, compare_overflows);
    return found ? (*found)->slot.group : NULL;
}

/* Returns the items, which the caller frees. */
static struct key_overflow *empty_tree(struct key_map *map)
{
    struct key_overflow *const items = map->overflows;
    for (const struct key_overflow *item = items; item; item = item->next)
        tdelete(item, &map->tree, compare_overflows);
    map->overflows = NULL;
    return items;
}

static void double_slots(struct key_map *map)
{
    struct key_slot *old = map->slots;
    const size_t old_count = map->slot_count;
    map->slot_count = old_count ? old_count * 2 : FEWEST_SLOTS;
    map->slots = memory_dense(map->slot_count, sizeof *old);
    memset(map->slots, 0, map->slot_count * sizeof *old);
    for (struct key_overflow *item = empty_tree(map), *next; item; item = next) {
        next = item->next;
        place(map, item->slot);
        free(item);
    }
    /* Gathering the taken slots first spares a branch that is a toss-up. */
    size_t taken = 0;
    for (size_t i = 0; i < old_count; i++) {
        old[taken] = old[i];
        taken += old[i].group != NULL;
    }
    for (size_t i = 0; i < taken; i++)
        place(map, old[i]);
    free(old);
}

struct group *key_map_insert(struct key_map *map, struct text key, uint64_t key_hash)
{
    if (map->count++ >= map->slot_count / 2)
        double_slots(map);
    struct group *group = make_group(&map->pool, key);
    place(map, (struct key_slot){key_hash, group});
    return group;
}

size_t key_map_list(const struct key_map *map, const struct group **list)
{
    size_t count = 0;
    /* An empty slot is written too, to spare a branch, and the next one takes its place. */
    for (size_t i = 0; i < map->slot_count; i++) {
        list[count] = map->slots[i].group;
        count += map->slots[i].group != NULL;
    }
    for (const struct key_overflow *item = map->overflows; item; item = item->next)
        list[count++] = item->slot.group;
    return count;
}

void key_map_drop_slots(struct key_map *map)
{
    for (struct key_overflow *item = empty_tree(map), *next; item; item = next) {
        next = item->next;
        free(item);
    }
    free(map->slots);
    *map = (struct key_map){.pool = map->pool};
}

void key_map_free(struct key_map *map)
{
    for (const struct key_overflow *item = map->overflows; item; item = item->next)
        sketch_free(&item->slot.group->sketch);
    for (size_t i = 0; i < map->slot_count; i++)
        if (map->slots[i].group)
            sketch_free(&map->slots[i].group->sketch);
    key_map_drop_slots(map);
    for (struct group_block *block = map->pool.newest, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *map = (struct key_map){0};
}
