/* count --each, --window and --cumulative: a row for each file, or for each key in the files. */
#ifndef PFCLI_COMMANDS_TREND_H
#define PFCLI_COMMANDS_TREND_H

#include "options/options.h"

bool trend_report(const struct options *options, struct error *error);

#endif
