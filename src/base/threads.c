#include <config.h>

#include "base/threads.h"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

enum {
    /* Beyond this, memory is the limit. */
    DEFAULT_COUNT_MAX = 8,
    /* The default follows `ulimit -s`, and under musl is too small. */
    STACK_SIZE = 1024 * 1024,
};

static long count_cpus(void)
{
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

unsigned threads_default_count(void)
{
    const long cpus = count_cpus();
    if (cpus < 1)
        return 1;
    return cpus < DEFAULT_COUNT_MAX ? (unsigned)cpus : DEFAULT_COUNT_MAX;
}

bool threads_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}
