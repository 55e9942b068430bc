/* Collects one thread's elements for the groups, and sorts them by key, so that a key's
   lock and sketch come to this core once for many elements. It starts small, and grows only with
   memory that the groups lend. */
#ifndef PFCLI_TABLE_KEY_BUFFER_H
#define PFCLI_TABLE_KEY_BUFFER_H

#include "table/groups.h"

struct key_buffer;

struct key_buffer *key_buffer_new(struct groups *groups);

/* Drops the elements that wait. The buffer may be NULL. */
void key_buffer_free(struct key_buffer *buffer);

/* As groups_add(), but elements may wait, and the runs are overwritten. They hold at most
   BATCH_MAX elements in all, and their keys are followed by TEXT_PADDING readable bytes. */
bool key_buffer_add(struct key_buffer *buffer, struct keyed_run *runs, size_t count,
                    struct error *error);

size_t key_buffer_waiting(const struct key_buffer *buffer);

/* Adds the elements that wait, gives back what is borrowed, and forgets what it has learnt of the
   groups. Call it before they are read or cleared. */
bool key_buffer_drain(struct key_buffer *buffer, struct error *error);

#endif
