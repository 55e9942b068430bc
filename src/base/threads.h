/* Starting threads, and choosing how many. */
#ifndef PFCLI_BASE_THREADS_H
#define PFCLI_BASE_THREADS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* The 16 MiB beside memory_limit() cover the buffers of the default threads. Each further one, and
   each that decodes sketches, wants this much of the limit. */
#define THREADS_MEMORY_EACH ((size_t)64 * 1024 * 1024)

/* The number asked for, or for 0 the CPUs that this process's affinity and quota allow, at most 8;
   but no more than are `useful`. A job too small for two threads does not pay for looking. */
size_t threads_count(unsigned asked, size_t useful);

/* The most that threads_count() could return on any machine. */
size_t threads_count_max(unsigned asked);

/* The thread takes no signals. If it cannot start, the caller should do the work itself. */
bool threads_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* Calls `run` on each item of the array, each on a thread of its own, and waits for all. The
   caller's thread takes the first item, and any whose thread cannot start. */
void threads_run_each(void *(*run)(void *item), void *items, size_t count, size_t item_size);

#endif
