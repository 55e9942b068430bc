/* Collects one thread's small sketches by key. A key's group then comes to this core once for many
   of them, and many keys share the taking of a lock and the waits for memory. */
#ifndef PFCLI_TABLE_MERGE_QUEUE_H
#define PFCLI_TABLE_MERGE_QUEUE_H

#include "table/groups.h"

/* All zero is an empty queue. */
struct merge_queue {
    struct groups *groups;
    struct merge_queue_room *room;
};

/* Does what groups_merge() does, by the next flush at the latest. A queue serves one table. */
bool merge_queue_add(struct merge_queue *queue, struct groups *groups, struct text key,
                     const struct sketch *sketch, struct error *error);
bool merge_queue_flush(struct merge_queue *queue, struct error *error);

/* Drops what has not been flushed. */
void merge_queue_free(struct merge_queue *queue);

#endif
