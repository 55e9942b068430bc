/* Sharing a loop over an array among threads. */
#ifndef PFCLI_BASE_SLICES_H
#define PFCLI_BASE_SLICES_H

#include <stddef.h>

struct slice {
    size_t number; /* from 0 */
    size_t start;
    size_t end;
};

/* How many threads are worth starting for that many quick items. `threads` is -j, or 0. */
size_t slices_count(size_t count, unsigned threads);

/* Cuts `count` items into even slices, runs each on a thread, and waits for all. */
void slices_run(void (*run)(void *context, struct slice slice), void *context, size_t count,
                size_t slices);

#endif
