/* Sketches by key.

   A key is kept as it is printed: each column through escape_append(), joined by TABs. No column
   is empty, so the empty key stands for a sketch that has none. */
#ifndef PFCLI_HLL_GROUPS_H
#define PFCLI_HLL_GROUPS_H

#include "base/error.h"
#include "hll/sketch.h"

struct group {
    struct sketch sketch;
    uint32_t key_size;
    uint8_t key[];
};

static inline struct text group_key(const struct group *group)
{
    return (struct text){group->key, group->key_size};
}

struct groups;

struct groups *groups_new(size_t memory_limit);
void groups_free(struct groups *groups);

/* Forgets every group and releases its memory. */
void groups_clear(struct groups *groups);

/* Forgets all groups but these, whose pointers also become invalid. */
void groups_keep(struct groups *groups, const struct group *const *kept, size_t count);

size_t groups_count(const struct groups *groups);

/* The next two create groups as needed, may run on many threads at once, and fail when the groups
   pass the memory limit. */

bool groups_merge(struct groups *groups, struct text key, const struct sketch *source,
                  struct error *error);

struct keyed_hash {
    struct text key;
    uint64_t key_hash; /* murmur_hash(key) */
    uint64_t hash;     /* of the element */
};

/* Takes at most BATCH_MAX items. */
bool groups_add(struct groups *groups, const struct keyed_hash *items, size_t count,
                struct error *error);

/* All groups_count() groups in byte order of keys. The caller frees the array. */
const struct group **groups_sorted(const struct groups *groups);

#endif
