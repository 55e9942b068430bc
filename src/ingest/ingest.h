/* Reading inputs into groups, on as many threads as the work is worth. The caller's thread is one
   of them, and the others sleep between calls. */
#ifndef PFCLI_INGEST_INGEST_H
#define PFCLI_INGEST_INGEST_H

#include "files/input_list.h"
#include "hash/salt.h"
#include "record/query.h"
#include "record/tally.h"
#include "resume/ledger.h"
#include "table/groups.h"

/* What these point to must outlast the reading. */
struct ingest_settings {
    struct input_list *inputs; /* is told of those that fail */
    const struct query *query;
    const struct salt *salt; /* or NULL */
    struct groups *groups;
    struct ledger *ledger; /* or NULL, to read everything */
    unsigned threads;      /* 0 for the default */
    bool is_stored;        /* the result is saved, so a half-written line would count for good */
    bool keeps_going; /* an input that fails adds nothing, and the others are read all the same */
    /* NULL, or the inputs are live, and once this is set they end with what has arrived. */
    const atomic_bool *stop;
};

struct ingest_totals {
    uint64_t bytes;          /* as they are in the files */
    uint64_t expected_bytes; /* 0 if an input's size is unknown */
    struct tally tally;      /* its first skipped record is the first since ingest_collect() */
    const char *first_skipped_name; /* of the input that has that record */
    bool is_vouched_for;            /* records that an earlier run has read suited the options */
    enum leftover *leftovers;       /* one for each input */
};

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
