/* --help and --version. */
#ifndef PFCLI_OPTIONS_HELP_H
#define PFCLI_OPTIONS_HELP_H

#include "options/syntax.h"

void help_print_program(const struct command *const *commands, size_t count);
void help_print_command(const struct command *command);
void help_print_version(void);

#endif
