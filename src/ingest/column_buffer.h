/* Collects one thread's elements for `pfcli columns --by`, which has a sketch for each pair of key
   and column. A pair is then spelled, found and locked once for many elements. The buffer starts
   small, and grows only with memory that the groups lend.

   A pair's group has the key followed by the column's key, and its number is that of the records
   with a value. Each key also gets a group of its own, whose number stays 0, so that a key with no
   value at all is known too. */
#ifndef PFCLI_INGEST_COLUMN_BUFFER_H
#define PFCLI_INGEST_COLUMN_BUFFER_H

#include "record/extractor.h"
#include "table/groups.h"

struct column_buffer;

struct column_buffer *column_buffer_new(struct groups *groups);

/* Drops the elements that wait. The buffer may be NULL. */
void column_buffer_free(struct column_buffer *buffer);

/* As in struct sink. */
bool column_buffer_number_keys(struct column_buffer *buffer, const struct element_batch *batch,
                               uint32_t *numbers, struct error *error);

/* Takes the hashes of the batch's elements. All batches must come from one extractor. */
bool column_buffer_add(struct column_buffer *buffer, const struct element_batch *batch,
                       const uint64_t *hashes, struct error *error);

size_t column_buffer_waiting(const struct column_buffer *buffer);

/* Adds the elements that wait to the groups, forgets the keys, and repays what is borrowed. */
bool column_buffer_drain(struct column_buffer *buffer, struct error *error);

#endif
