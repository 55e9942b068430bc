/* Finding groups by key, for one thread at a time. Equal keys must come with equal hashes. Keys
   that are made to collide cost log n each. */
#ifndef PFCLI_TABLE_KEY_MAP_H
#define PFCLI_TABLE_KEY_MAP_H

#include "table/group.h"

struct key_slot {
    uint64_t key_hash;
    struct group *group;
};

/* Room for groups, which never move. Its blocks start small and grow to a huge page. */
struct group_pool {
    struct group_block *newest;
    uint8_t *next;
    size_t left;
    size_t spent; /* bytes in groups, and in the ends of blocks that were too short for one */
};

/* All zero is an empty map. */
struct key_map {
    struct key_slot *slots;
    size_t slot_count; /* 0 or a power of two */
    size_t count;      /* of groups */
    struct group_pool pool;
    void *tree;
    struct key_overflow *overflows;
};

/* Returns NULL if the key has no group. */
struct group *key_map_find(struct key_map *map, struct text key, uint64_t key_hash);

/* The key must be new. The group's sketch and number are all zero. */
struct group *key_map_insert(struct key_map *map, struct text key, uint64_t key_hash);

/* Lists the groups in no order, and returns how many. The list needs room for one more. */
size_t key_map_list(const struct key_map *map, const struct group **list);

/* Saves memory once no key will be looked up again. The groups stay where they are until
   key_map_free(), and their sketches must be empty. */
void key_map_drop_slots(struct key_map *map);

/* Frees the sketches too, and leaves the map empty. */
void key_map_free(struct key_map *map);

/* These start to fetch what the two steps of a look-up will read. gcc drops a call to a function
   that only prefetches, so they must be inlined. */

static inline __attribute__((always_inline)) void key_map_prefetch_slot(const struct key_map *map,
                                                                        uint64_t key_hash)
{
    if (!map->slots)
        return;
    __builtin_prefetch(&map->slots[key_hash & (map->slot_count - 1)]);
    __builtin_prefetch(&map->slots[(key_hash + 2) & (map->slot_count - 1)]);
}

static inline __attribute__((always_inline)) void
key_map_prefetch_group(const struct key_map *map, size_t key_size, uint64_t key_hash)
{
    if (!map->slots)
        return;
    const struct key_slot *slot = &map->slots[key_hash & (map->slot_count - 1)];
    if (slot->group && slot->key_hash != key_hash)
        slot = &map->slots[(key_hash + 1) & (map->slot_count - 1)];
    if (slot->group && slot->key_hash == key_hash) {
        __builtin_prefetch(slot->group);
        __builtin_prefetch(slot->group->key + min_size(key_size, CACHE_LINE));
    }
}

#endif
