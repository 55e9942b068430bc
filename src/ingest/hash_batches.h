/* Hashing one thread's batches into sketches. */
#ifndef PFCLI_INGEST_HASH_BATCHES_H
#define PFCLI_INGEST_HASH_BATCHES_H

#include "hash/salt.h"
#include "record/extractor.h"
#include "table/groups.h"

struct fold;

/* The salt may be NULL. */
struct fold *fold_new(struct groups *groups, const struct query *query, const struct salt *salt);
void fold_free(struct fold *fold);

struct sink fold_sink(struct fold *fold);

/* Elements go straight to the groups, or to sketches of this thread that wait for this call. */
bool fold_collect(struct fold *fold, struct error *error);

#endif
