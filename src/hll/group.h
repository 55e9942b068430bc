/* A sketch with its key.

   A key is kept as it is printed: each column through escape_append(), joined by TABs. No column
   is empty, so the empty key stands for a sketch that has none. */
#ifndef PFCLI_HLL_GROUP_H
#define PFCLI_HLL_GROUP_H

#include "base/text.h"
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

#endif
