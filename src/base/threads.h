#ifndef PFCLI_BASE_THREADS_H
#define PFCLI_BASE_THREADS_H

#include <pthread.h>
#include <stdbool.h>

/* The CPUs that this process may use, at most 8. */
unsigned threads_default_count(void);

/* The thread takes no signals. If it cannot start, the caller should do the work itself. */
bool threads_start(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
