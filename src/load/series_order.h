/* Puts keys that hold a period in order: by the rest of the key, which names a series, and then by
   time. The order is the same for any number of threads. */
#ifndef PFCLI_LOAD_SERIES_ORDER_H
#define PFCLI_LOAD_SERIES_ORDER_H

#include "calendar/period.h"
#include "table/groups.h"

/* The position of a key whose period is "-". It comes first among those of its series' text. */
#define SERIES_UNDATED INT64_MIN

struct series_key {
    /* Its key is the group's without the period. The keys of one series share the pointer. */
    const struct group *series;
    int64_t position;
    const struct group *group;
};

/* Set the first three members, and zero the rest. */
struct series_order {
    size_t period_column;  /* from 1 */
    enum period coarsened; /* positions count such periods, if the keys' can make them */
    unsigned threads;      /* -j, or 0 */

    struct series_key *keys;
    size_t count;
    enum period period;   /* that the keys hold; PERIOD_NONE if all have "-" */
    size_t sketch_memory; /* of all the groups */

    struct series_slice *slices;
    size_t slice_count;
};

/* Fails, and sorts nothing, unless all keys but those with "-" have periods of one length. The
   order lasts as long as the process. */
bool series_order_make(struct series_order *order, const struct groups *groups);

/* Whether the key at the index is the first of its series. A key with "-" is a series by itself. */
bool series_order_starts(const struct series_order *order, size_t index);

/* The wanted period if those that are held can make it, and otherwise the one held. */
enum period series_order_coarsen(enum period held, enum period wanted);

/* The position of the coarser period that holds the one named. */
int64_t series_order_position(struct text name, enum period coarser);

#endif
