/* Hashing one thread's batches into sketches. */
#ifndef PFCLI_INGEST_BATCH_HASHER_H
#define PFCLI_INGEST_BATCH_HASHER_H

#include "ingest/settings.h"
#include "record/extractor.h"

struct batch_hasher;

struct batch_hasher *batch_hasher_new(const struct ingest_settings *settings);
void batch_hasher_free(struct batch_hasher *hasher);

struct sink batch_hasher_sink(struct batch_hasher *hasher);

/* Elements go straight to the groups, or wait for this call in sketches and buffers of this thread.
 */
bool batch_hasher_collect(struct batch_hasher *hasher, struct error *error);

/* How many elements with keys are waiting. */
size_t batch_hasher_waiting(const struct batch_hasher *hasher);

#endif
