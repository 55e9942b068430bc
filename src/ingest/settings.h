/* What to read, and what comes of it. */
#ifndef PFCLI_INGEST_SETTINGS_H
#define PFCLI_INGEST_SETTINGS_H

#include <stdatomic.h>

#include "files/input_list.h"
#include "hash/salt.h"
#include "input/input.h"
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
    bool is_stored;        /* so a half-written line would count for good */
    bool keeps_going; /* an input that fails adds nothing, and the others are read all the same */
    /* NULL, or the inputs are live, and once this is set they end with what has arrived. */
    const atomic_bool *stop;
};

struct ingest_totals {
    uint64_t bytes;          /* as they are in the files */
    uint64_t expected_bytes; /* 0 if an input's size is unknown */
    struct tally tally;      /* its first skip since they were last renewed is in this input: */
    const char *first_skipped_name;
    bool is_vouched_for;      /* records that an earlier run has read suited the options */
    enum leftover *leftovers; /* one for each input */
};

#endif
