#include <config.h>

#include "load/team.h"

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
    return min_size(threads_count(asked), useful);
}

void team_run(void *(*run)(void *item), void *items, size_t count, size_t item_size)
{
    struct member *members = memory_zeroed(count, sizeof *members);
    for (size_t i = 1; i < count; i++)
        members[i].started = threads_start(&members[i].thread, run, (char *)items + i * item_size);
    for (size_t i = 0; i < count; i++) {
        if (members[i].started)
            pthread_join(members[i].thread, NULL);
        else
            run((char *)items + i * item_size);
    }
    free(members);
}
