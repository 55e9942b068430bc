/* Adds one thread's hashes to an exact set that is only to be counted. The set is split by hash
   into groups with a lock each, so that threads fill and grow its parts side by side. */
#ifndef PFCLI_TABLE_SPLIT_SET_H
#define PFCLI_TABLE_SPLIT_SET_H

#include "table/groups.h"

struct split_set;

/* The groups must be exact, and get nothing in any other way. */
struct split_set *split_set_new(struct groups *groups);

/* Drops the hashes that wait. The set may be NULL. */
void split_set_free(struct split_set *set);

/* Takes at most BATCH_MAX hashes, which may wait for split_set_flush(). Both fail as groups_add()
   does. */
bool split_set_add(struct split_set *set, const uint64_t *hashes, size_t count,
                   struct error *error);
bool split_set_flush(struct split_set *set, struct error *error);

/* The number of hashes in all the parts. */
uint64_t split_set_count(const struct groups *groups);

#endif
