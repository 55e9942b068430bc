/* The inputs of a run: opens them as threads need work, deals out their chunks, and adds up the
   results in the inputs' own order, so that messages do not depend on the threads.

   Calls must not overlap. */
#ifndef PFCLI_INGEST_OPERANDS_H
#define PFCLI_INGEST_OPERANDS_H

#include "ingest/ingest.h"
#include "record/extractor.h"
#include "resume/resumed_input.h"

/* An open input. */
struct operand {
    struct input *input;
    void *format_state;
    struct resumed_input resumed;

    size_t index;
    uint64_t retired; /* how many chunks, from the first on, are in the tally */
    bool has_ended;
    bool has_given; /* some of it may be in the groups or the totals */
    struct tally tally;
    struct outcome *early; /* of chunks that were retired before an earlier one, in order */
    struct operand *next;
};

struct operands;

enum chunk_fate {
    CHUNK_SCANNED,
    CHUNK_FLAWED,  /* its input is at fault */
    CHUNK_REFUSED, /* by the groups, as when memory is full; no other input would fare better */
};

/* Fails at once on a pipe that the settings rule out. Without --keep-going it also fails
   on an input that is missing or a folder. */
struct operands *operands_new(const struct ingest_settings *settings, struct error *error);
void operands_free(struct operands *operands);

/* Returns the input that the chunk was claimed from, or NULL if there is no work now. */
struct operand *operands_claim(struct operands *operands, struct chunk *chunk);

/* Ends a chunk that was claimed. This may close the input. */
void operands_retire(struct operands *operands, struct operand *operand, const struct chunk *chunk,
                     enum chunk_fate fate, const struct extraction *result);

/* Whether every chunk is retired, or a failure makes the rest pointless. */
bool operands_are_finished(const struct operands *operands);

/* Whether all has been read, but the results hold part of an input that was then dropped. */
bool operands_are_spoiled(const struct operands *operands);

/* Starts again with the inputs that are left, once the operands are spoiled. */
void operands_rewind(struct operands *operands);

/* The bytes of work: the files' sizes, or the text so far if that is more, as from a pipe. */
uint64_t operands_volume(const struct operands *operands);

/* Fails if an input did, and the operands are finished. */
bool operands_check(const struct operands *operands, struct error *error);

/* Fails if the options plainly do not suit an input, as far as it has been read. The next skipped
   record then takes the place of the first in the totals. */
bool operands_take_stock(struct operands *operands, struct error *error);

const struct ingest_totals *operands_totals(const struct operands *operands);

#endif
