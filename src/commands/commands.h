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

/* Paragraphs that the --help of several commands share. */
#define STDIN_NOTE(operand) "With no " operand ", or for -, standard input is read.\n"

#define INPUT_NOTES                                                                                \
    STDIN_NOTE("FILE")                                                                             \
    "Compressed input is recognised. FIELDS is a list with commas of numbers, or of\n"             \
    "the names that 'pfcli columns' shows. Each may end in :lower, :ip, :net, :host\n"             \
    "or :path, and a time in :minute, :hour, :day, :week, :month or :year.\n"

#endif
