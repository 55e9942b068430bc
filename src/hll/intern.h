/* Keeps one copy of each value for as long as the process lasts, so that equal values have one
   address. Threads may share a pool. */
#ifndef PFCLI_HLL_INTERN_H
#define PFCLI_HLL_INTERN_H

#include <pthread.h>

struct intern_pool {
    pthread_mutex_t lock; /* starts as PTHREAD_MUTEX_INITIALIZER */
    int (*compare)(const void *a, const void *b);
    void *(*copy)(const void *model); /* returns a value that equals the model, and lasts */
    void *tree;
};

/* Returns the pool's value that equals the model. */
void *intern(struct intern_pool *pool, const void *model);

#endif
