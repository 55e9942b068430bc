/* What --precision, --exact and the tags ask of a union of stored sketches before it is used. */
#ifndef PFCLI_COMMANDS_ANSWER_H
#define PFCLI_COMMANDS_ANSWER_H

#include "hll/estimate.h"
#include "load/rows.h"
#include "options/options.h"

/* What the options ask of any rows, with no question about time. */
struct rows_request answer_request_rows(const struct options *options,
                                        const struct selection *selection);

void answer_fold(const struct options *options, struct sketch *sketch);

/* Fails if the union mixes what does not belong together, or is not as exact as was asked. */
bool answer_check(const struct options *options, const struct tag *tag, bool is_exact,
                  struct error *error);
bool answer_check_sketch(const struct options *options, const struct sketch *united,
                         struct error *error);

/* Folds and checks. */
bool answer_settle(const struct options *options, struct sketch *united, struct error *error);

#endif
