/* What a tally says about the options: whether they plainly do not suit the input. */
#ifndef PFCLI_RECORD_VERDICT_H
#define PFCLI_RECORD_VERDICT_H

#include "record/query.h"
#include "record/tally.h"

/* For one input, or as much of it as has been read. The error lacks the input's name. */
bool verdict_on_input(const struct tally *tally, struct error *error);

/* For all inputs together. Midway, fewer than TALLY_TELLING records prove nothing. */
bool verdict_on_run(const struct query *query, const struct tally *total,
                    const char *first_skipped_name, bool is_final, struct error *error);

/* Calls `warn` for each doubt that is no reason to fail, other than skipped records. */
void verdict_warn(const struct query *query, const struct tally *total,
                  void (*warn)(const char *message));

/* Counts the skipped records and locates the first. */
void verdict_describe_skipped(const struct tally *total, const char *first_skipped_name,
                              struct error *message);

#endif
