#include <config.h>

#include "store/team.h"

#include <sched.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/threads.h"

struct member {
    pthread_t thread;
    bool started;
};

size_t team_size(unsigned asked, size_t useful)
{
    return min_size(asked ? asked : threads_default_count(), useful);
}

/* Linux may queue a new thread behind its busy parent for milliseconds while other CPUs sleep, in
   virtual machines above all. Barring the parent's CPU for a moment moves it at once. */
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

void team_run(void *(*run)(void *item), void *items, size_t count, size_t item_size)
{
    struct member *members = memory_zeroed(count, sizeof *members);
    for (size_t i = 1; i < count; i++) {
        members[i].started = threads_start(&members[i].thread, run, (char *)items + i * item_size);
        if (members[i].started)
            move_to_another_cpu(members[i].thread);
    }
    for (size_t i = 0; i < count; i++) {
        if (members[i].started)
            pthread_join(members[i].thread, NULL);
        else
            run((char *)items + i * item_size);
    }
    free(members);
}
