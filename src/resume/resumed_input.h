/* What the ledger means for one input, when it is opened and when it has been read. */
#ifndef PFCLI_RESUME_RESUMED_INPUT_H
#define PFCLI_RESUME_RESUMED_INPUT_H

#include "files/input_list.h"
#include "record/query.h"
#include "record/tally.h"
#include "resume/ledger.h"

/* Set the first four members and zero the rest. Without --resume, all is zero. */
struct resumed_input {
    struct ledger *ledger;
    const struct query *query;
    const struct listed_input *listed;
    struct input *input;

    const struct ledger_entry *entry; /* that the reading went on from, or NULL */
    struct ledger_sighting sighting;
    struct trail trail;
};

/* Moves a newly opened input past what an earlier run has read, and sets the entry. Returns false
   if the input cannot go on from there after all, and must be rewound. */
bool resumed_input_begin(struct resumed_input *resumed);

/* Whether an earlier run has shown that the options suit the input. */
bool resumed_input_was_used(const struct resumed_input *resumed);

/* Adds what earlier runs read of the input to this run's tally, so that it is judged as a whole. */
struct tally resumed_input_tally(const struct resumed_input *resumed, struct tally tally);

/* Notes in the ledger how far the input was read. The tally is this run's. */
void resumed_input_end(struct resumed_input *resumed, const struct tally *tally);

#endif
