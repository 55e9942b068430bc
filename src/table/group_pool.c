#include <config.h>

#include "table/group_pool.h"

#include <stdlib.h>

#include "base/memory.h"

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

struct group *group_pool_take(struct group_pool *pool, struct text key)
{
    const size_t step = _Alignof(struct group);
    const size_t size = (offsetof(struct group, key) + key.size + step - 1) / step * step;
    if (pool->left < size)
        add_block(pool, size);
    struct group *group = (void *)pool->next;
    pool->next += size;
    pool->left -= size;
    pool->spent += size;
    group->key_size = (uint32_t)key.size;
    if (key.size)
        memcpy(group->key, key.data, key.size);
    return group;
}

void group_pool_free(struct group_pool *pool)
{
    while (pool->newest) {
        struct group_block *block = pool->newest;
        pool->newest = block->older;
        free(block);
    }
    *pool = (struct group_pool){0};
}
