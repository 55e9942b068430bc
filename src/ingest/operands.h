/* The inputs of a run: opens them as threads need work, deals out their chunks, and adds up the
   results in the inputs' own order, so that messages do not depend on the threads.

   Calls must not overlap. */
#ifndef PFCLI_INGEST_OPERANDS_H
#define PFCLI_INGEST_OPERANDS_H

#include "ingest/settings.h"
#include "input/input.h"
#include "record/scanner.h"

/* An open input. */
struct operand {
    struct input *input;
    struct csv_layout layout;

    size_t index;
    uint64_t claimed;
    uint64_t retired;
    bool has_ended;
    struct tally tally;
    struct outcome *early; /* finished before an earlier chunk, in order */
    struct operand *next;
};

struct operands;

/* Fails at once on an input that is missing, a folder, or a live pipe that others follow. */
struct operands *operands_new(const struct ingest_settings *settings, struct error *error);
void operands_free(struct operands *operands);

/* Returns the input that the chunk was claimed from, or NULL if there is no work now. */
struct operand *operands_claim(struct operands *operands, struct chunk *chunk);

/* Ends a chunk that was claimed. This may close the input. */
void operands_retire(struct operands *operands, struct operand *operand, const struct chunk *chunk,
                     bool succeeded, const struct scan_result *result);

/* Whether every chunk is retired, or a failure makes the rest pointless. */
bool operands_are_finished(const struct operands *operands);

/* The size of the work, as far as it is known. */
uint64_t operands_volume(const struct operands *operands);

/* Fails if an input did. */
bool operands_check(const struct operands *operands, struct error *error);

/* Also fails if one that is still open is mostly malformed so far. */
bool operands_check_open(struct operands *operands, struct error *error);

const struct ingest_totals *operands_totals(const struct operands *operands);

#endif
