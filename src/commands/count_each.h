/* count --each and the options that imply it: a row for each file, or for each key in them. */
#ifndef PFCLI_COMMANDS_COUNT_EACH_H
#define PFCLI_COMMANDS_COUNT_EACH_H

#include "load/selection.h"
#include "options/options.h"

/* Also tells whether --where is why there was no row. */
bool count_each(const struct options *options, const struct selection *selection,
                bool *has_left_nothing, struct error *error);

#endif
