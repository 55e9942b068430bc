/* --top: the largest of any number of rows. A thread holds at most twice the number wanted. */
#ifndef PFCLI_REPORT_TOP_H
#define PFCLI_REPORT_TOP_H

#include "report/table.h"

/* Equal counts are ordered by position, and then by label. */
struct top_entry {
    struct row row;
    size_t position;
};

struct top_candidates {
    struct top_entry (*at)(const void *context, size_t index); /* may run on several threads */
    const void *context;
    size_t count;
};

/* Returns the `wanted` largest entries, or all if there are fewer, largest first. The caller frees
   them. The work is shared among `slices` threads. */
struct top_entry *top_choose(struct top_candidates candidates, size_t wanted, size_t slices);

#endif
