/* The commands. Each is defined, with its help, in the file of its name. */
#ifndef PFCLI_COMMANDS_COMMANDS_H
#define PFCLI_COMMANDS_COMMANDS_H

#include "options/syntax.h"

extern const struct command add_command;
extern const struct command columns_command;
extern const struct command compare_command;
extern const struct command count_command;
extern const struct command distinct_command;
extern const struct command inspect_command;
extern const struct command merge_command;

#endif
