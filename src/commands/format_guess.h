/* Choosing a record format by the first lines of the inputs, for a user who gave none. */
#ifndef PFCLI_COMMANDS_FORMAT_GUESS_H
#define PFCLI_COMMANDS_FORMAT_GUESS_H

#include "files/input_list.h"
#include "options/options.h"

/* Unless the options say how to split records, sets the request's format to the one that plainly
   fits, if any, and says so on stderr. Fails if inputs call for different formats. */
bool format_guess_apply(struct options *options, const struct input_list *inputs,
                        struct error *error);

#endif
