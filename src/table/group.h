/* A sketch with its key.

   A key is kept as it is printed: each column through escape_append(), joined by TABs. No column
   is empty, so the empty key stands for a sketch that has none. */
#ifndef PFCLI_TABLE_GROUP_H
#define PFCLI_TABLE_GROUP_H

#include "base/text.h"
#include "hll/sketch.h"

/* At least this many bytes can be read from the start of a key, however short it is. */
#define GROUP_HEAD_SIZE 16

struct group {
    struct sketch sketch;
    uint64_t number; /* its use is up to the table's owner */
    uint32_t key_size;
    uint8_t key[];
};

static inline struct text group_key(const struct group *group)
{
    return (struct text){group->key, group->key_size};
}

/* Starts to fetch the sketch and the head of the key. */
static inline __attribute__((always_inline)) void group_prefetch(const struct group *group)
{
    __builtin_prefetch(group);
    __builtin_prefetch(group->key + GROUP_HEAD_SIZE - 1);
}

#endif
