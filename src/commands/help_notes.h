/* Paragraphs that the --help of several commands share. */
#ifndef PFCLI_COMMANDS_HELP_NOTES_H
#define PFCLI_COMMANDS_HELP_NOTES_H

#define STDIN_NOTE(operand) "With no " operand ", or for -, standard input is read.\n"

#define INPUT_NOTES                                                                                \
    STDIN_NOTE("FILE")                                                                             \
    "Compressed input is recognised. FIELDS is a list with commas of numbers, or of\n"             \
    "the names that 'pfcli columns' shows. Each may end in :lower, :ip, :net, :host\n"             \
    "or :path, and a time in :minute, :hour, :day, :week, :month or :year.\n"

#endif
