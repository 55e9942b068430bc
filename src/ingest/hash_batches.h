/* Hashing one thread's batches into sketches. */
#ifndef PFCLI_INGEST_HASH_BATCHES_H
#define PFCLI_INGEST_HASH_BATCHES_H

#include "hash/salt.h"
#include "hll/groups.h"
#include "record/extractor.h"

struct fold;

/* The salt may be NULL. */
struct fold *fold_new(struct groups *groups, bool has_keys, const struct salt *salt);
void fold_free(struct fold *fold);

struct sink fold_sink(struct fold *fold);

/* Elements with keys go straight to the groups. The others wait for this call. */
bool fold_collect(struct fold *fold, struct error *error);

#endif
