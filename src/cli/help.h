/* --help and --version. */
#ifndef PFCLI_CLI_HELP_H
#define PFCLI_CLI_HELP_H

#include "cli/syntax.h"

void help_print_program(const struct command *commands, size_t count);
void help_print_command(const struct command *command);
void help_print_version(void);

#endif
