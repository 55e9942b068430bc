#include <config.h>

#include "hll/intern.h"

#include <search.h>

#include "base/memory.h"

void *intern(struct intern_pool *pool, const void *model)
{
    pthread_mutex_lock(&pool->lock);
    void *const *node = tfind(model, &pool->tree, pool->compare);
    if (!node && !(node = tsearch(pool->copy(model), &pool->tree, pool->compare)))
        memory_exhausted();
    void *found = *node;
    pthread_mutex_unlock(&pool->lock);
    return found;
}
