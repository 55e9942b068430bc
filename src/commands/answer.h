/* What the commands that read stored sketches share: how their options apply to the reading, and
   what --precision, --exact and the tags ask of a union before it is used. */
#ifndef PFCLI_COMMANDS_ANSWER_H
#define PFCLI_COMMANDS_ANSWER_H

#include "hll/estimate.h"
#include "load/rows.h"
#include "options/options.h"

/* Runs a command with the selection of its --by and --where, and tells a mistake in those from a
   failure. */
enum status answer_run(enum status (*run)(const struct options *, const struct selection *,
                                          struct error *),
                       const struct options *options, struct error *error);

/* What the options ask of any reading, with no question about time. */
struct source_visitor answer_source(const struct options *options,
                                    const struct selection *selection);
struct rows answer_rows(const struct options *options, const struct selection *selection);

/* Fails if the union mixes what does not belong together, or is not as exact as was asked. */
bool answer_check(const struct options *options, const struct tag *tag, bool is_exact,
                  struct error *error);
bool answer_check_sketch(const struct options *options, const struct sketch *united,
                         struct error *error);

/* Folds the union to --precision, and checks it. */
bool answer_settle(const struct options *options, struct sketch *united, struct error *error);

#endif
