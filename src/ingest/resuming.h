/* What the ledger of --resume means for one input, when it is opened and when it has been read. */
#ifndef PFCLI_INGEST_RESUMING_H
#define PFCLI_INGEST_RESUMING_H

#include "ingest/operands.h"

/* Moves a newly opened input past what an earlier run has read, and sets the operand's entry.
   Returns false if the input cannot go on from there after all, and must be rewound. */
bool resuming_begin(const struct ingest_settings *settings, struct operand *operand);

/* Whether an earlier run has shown that the options suit the input. */
bool resuming_vouches_for(const struct operand *operand);

/* The tally to judge the input by, which counts what earlier runs read of it too. */
struct tally resuming_tally(const struct operand *operand);

/* Notes how far the input was read. */
void resuming_end(const struct ingest_settings *settings, struct operand *operand);

#endif
