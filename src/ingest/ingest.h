/* Reading inputs into groups, on as many threads as the work is worth. The caller's thread is one
   of them, and the others sleep between calls. */
#ifndef PFCLI_INGEST_INGEST_H
#define PFCLI_INGEST_INGEST_H

#include "ingest/settings.h"

struct ingest;

/* Reads nothing yet, but fails if an input is missing. */
struct ingest *ingest_new(const struct ingest_settings *settings, struct error *error);
void ingest_free(struct ingest *ingest);

/* Reads until the inputs end, or until about the deadline, which is on clock_seconds(). */
bool ingest_run(struct ingest *ingest, double deadline, struct error *error);

bool ingest_is_finished(const struct ingest *ingest);

/* Brings the groups up to date with all that has been read, even after a failure. Fails if the
   options plainly do not suit an input. The next skipped record then counts as the first. */
bool ingest_collect(struct ingest *ingest, struct error *error);

const struct ingest_totals *ingest_totals(const struct ingest *ingest);

#endif
