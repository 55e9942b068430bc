/* Turns an input's blocks, taken in order, into whole records. */
#ifndef PFCLI_INPUT_CUTTER_H
#define PFCLI_INPUT_CUTTER_H

#include "base/error.h"
#include "input/nul_filter.h"
#include "lines/chunk_boundaries.h"

struct cutter {
    enum line_rule rule;
    struct boundaries boundaries; /* all zero if each line is a record */
    bool is_live; /* more input may be long in coming, and binary lines are skipped */

    struct buffer carry; /* the unfinished record */
    size_t unended_size; /* of a last record that was given out although the input did not end it */
    /* A container's log may split a message over several lines. This is the text that was given
       out since the last point at which every message had all its parts. */
    uint64_t unsettled_size;
    uint64_t unsettled_lines;
    struct nul_filter nuls;
    bool after_return; /* the last text ended with a CR, whose LF may be to come */
    bool has_started;  /* some text was given out */
    bool has_met_nul;
    bool cuts_anywhere; /* and not only at line ends, as in a JSON document */
};

struct cutter cutter_start(enum line_rule rule, struct boundaries boundaries, bool is_live);

/* Takes the chunk's block and sets its text. */
bool cutter_cut(struct cutter *cutter, struct chunk *chunk, struct error *error);

/* Takes the text before that offset, whose last byte is `line_end`, as given out. The boundaries
   keep what they have learnt. */
void cutter_skip_to(struct cutter *cutter, uint64_t offset, uint8_t line_end);

void cutter_free(struct cutter *cutter);

#endif
