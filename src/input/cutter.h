/* Turns an input's blocks, taken in order, into whole records. */
#ifndef PFCLI_INPUT_CUTTER_H
#define PFCLI_INPUT_CUTTER_H

#include "base/error.h"
#include "input/chunk.h"
#include "lines/boundaries.h"

enum {
    RECORD_MAX = 64 * 1024 * 1024
};

/* Set the first three members and zero the rest. */
struct cutter {
    enum line_rule rule;
    struct boundaries boundaries; /* all zero if each line is a record */
    bool is_live; /* more input may be long in coming, and binary lines are skipped */

    struct buffer carry; /* the unfinished record */
    uint64_t offset;     /* of the next block */
    uint64_t nul_run;    /* that ended the last block */
    bool in_binary_line;
    uint64_t judged_end; /* the offset up to which NULs were found not to start noise */
    bool has_met_noise;
    bool after_return; /* the last text ended with a CR, whose LF may be to come */
    bool has_started;
};

/* Takes the chunk's block and sets its text. */
bool cutter_cut(struct cutter *cutter, struct chunk *chunk, struct error *error);

void cutter_free(struct cutter *cutter);

#endif
