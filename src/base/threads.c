#include <config.h>

#include "base/threads.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/cpu_quota.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    /* More threads than this would only wait for memory. */
    DEFAULT_COUNT_MAX = 8,
    /* The default size follows `ulimit -s`, and under musl is too small. */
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

static size_t default_count = 1;

/* Threads beyond a quota use it up early, and then all wait for the next period. */
static void find_default_count(void)
{
    const long cpus = count_cpus();
    if (cpus > 1)
        default_count = min_size((size_t)cpus, cpu_quota_read());
}

size_t threads_count_max(unsigned asked)
{
    const size_t affordable = DEFAULT_COUNT_MAX + memory_limit() / THREADS_MEMORY_EACH;
    return asked ? min_size(asked, affordable) : DEFAULT_COUNT_MAX;
}

size_t threads_count(unsigned asked, size_t useful)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const size_t count = min_size(useful, threads_count_max(asked));
    if (asked || count < 2)
        return count;
    pthread_once(&once, find_default_count);
    return min_size(count, default_count);
}

/* Linux may queue a new thread behind its busy parent for milliseconds while other CPUs sleep, in
   virtual machines above all. Barring the parent's CPU for a moment moves it at once. On two
   virtual CPUs, that saves 1.2 of 4.6 ms on a union of 365 files, and 3 to 7% on 500 MB of lines.
 */
static void move_to_another_cpu(pthread_t thread)
{
#if defined(HAVE_SCHED_GETAFFINITY) && defined(__linux__)
    cpu_set_t allowed;
    const int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)current, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#else
    (void)thread;
#endif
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
    if (started)
        move_to_another_cpu(*thread);
    return started;
}

void threads_run_each(void *(*run)(void *item), void *items, size_t count, size_t item_size)
{
    struct {
        pthread_t thread;
        bool is_started;
    } *jobs = memory_zeroed(count, sizeof *jobs);
    for (size_t i = 1; i < count; i++)
        jobs[i].is_started = threads_start(&jobs[i].thread, run, (char *)items + i * item_size);
    for (size_t i = 0; i < count; i++) {
        if (jobs[i].is_started)
            pthread_join(jobs[i].thread, NULL);
        else
            run((char *)items + i * item_size);
    }
    free(jobs);
}
