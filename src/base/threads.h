#ifndef PFCLI_BASE_THREADS_H
#define PFCLI_BASE_THREADS_H

#include <pthread.h>
#include <stdbool.h>

/* The number asked for, or for 0 the CPUs that this process may use, at most 8. */
unsigned threads_count(unsigned asked);

/* The thread takes no signals. If it cannot start, the caller should do the work itself. */
bool threads_start(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
