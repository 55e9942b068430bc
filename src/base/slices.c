#include <config.h>

#include "base/slices.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/threads.h"

enum {
    ITEMS_PER_THREAD = 8192
};

struct slice_job {
    void (*run)(void *context, struct slice slice);
    void *context;
    struct slice slice;
};

size_t slices_count(size_t count, unsigned threads)
{
    return threads_count(threads, count / ITEMS_PER_THREAD + 1);
}

static void *run_job(void *item)
{
    const struct slice_job *job = item;
    job->run(job->context, job->slice);
    return NULL;
}

void slices_run(void (*run)(void *context, struct slice slice), void *context, size_t count,
                size_t slices)
{
    struct slice_job *jobs = memory_resize(NULL, slices, sizeof *jobs);
    for (size_t i = 0, start = 0; i < slices; start = jobs[i++].slice.end)
        jobs[i] =
            (struct slice_job){run, context, {i, start, start + (count - start) / (slices - i)}};
    threads_run_each(run_job, jobs, slices, sizeof *jobs);
    free(jobs);
}
