/* Merges one thread's small sketches into groups many at a time, so that they share the taking of a
   lock and the waits for memory. The sketches of a key are merged in the order given. */
#ifndef PFCLI_TABLE_MERGE_QUEUE_H
#define PFCLI_TABLE_MERGE_QUEUE_H

#include "table/groups.h"

/* All zero is an empty queue. */
struct merge_queue {
    struct groups *groups;
    struct merge_queue_room *room;
    size_t count;
    size_t key_bytes;
    size_t entry_count;
};

/* Does what groups_merge() does, by the next flush at the latest. The groups are always the same.
 */
bool merge_queue_add(struct merge_queue *queue, struct groups *groups, struct text key,
                     const struct sketch *sketch, struct error *error);
bool merge_queue_flush(struct merge_queue *queue, struct error *error);

/* Drops what has not been flushed. */
void merge_queue_free(struct merge_queue *queue);

#endif
