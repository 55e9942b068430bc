#include <config.h>

#include "hll/key_order.h"

#include <stdlib.h>

#include "base/endian.h"
#include "base/memory.h"

/* Most comparisons end within a key's first bytes, and then need not fetch the group. The head
   holds them as big-endian numbers, which compare as the bytes do. */
struct sortable {
    uint64_t head[2];
    const struct group *group;
};

static struct sortable make_sortable(const struct group *group)
{
    uint8_t head[16] = {0};
    memcpy(head, group->key, min_size(group->key_size, sizeof head));
    return (struct sortable){
        {__builtin_bswap64(load_le64(head)), __builtin_bswap64(load_le64(head + 8))}, group};
}

static int compare_sortables(const void *left, const void *right)
{
    const struct sortable *a = left;
    const struct sortable *b = right;
    const size_t word = a->head[0] == b->head[0];
    if (a->head[word] != b->head[word])
        return a->head[word] < b->head[word] ? -1 : 1;
    return text_compare(group_key(a->group), group_key(b->group));
}

void key_order_sort(const struct group **groups, size_t count)
{
    struct sortable *sortables = memory_resize(NULL, count, sizeof *sortables);
    for (size_t i = 0; i < count; i++)
        sortables[i] = make_sortable(groups[i]);
    qsort(sortables, count, sizeof *sortables, compare_sortables);
    for (size_t i = 0; i < count; i++)
        groups[i] = sortables[i].group;
    free(sortables);
}
