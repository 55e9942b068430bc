/* Room for groups, which stay in place until all are freed together. Its blocks start small and
   grow to a huge page. */
#ifndef PFCLI_TABLE_GROUP_POOL_H
#define PFCLI_TABLE_GROUP_POOL_H

#include "table/group.h"

/* All zero is an empty pool. */
struct group_pool {
    struct group_block *newest;
    uint8_t *next;
    size_t left;
    size_t spent; /* bytes in groups, and in the ends of blocks that were too short for one */
};

/* Returns a group with that key. The caller sets its sketch, and frees that before the pool. */
struct group *group_pool_take(struct group_pool *pool, struct text key);
void group_pool_free(struct group_pool *pool);

#endif
