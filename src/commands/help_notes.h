/* Paragraphs that the --help of several commands share. */
#ifndef PFCLI_COMMANDS_HELP_NOTES_H
#define PFCLI_COMMANDS_HELP_NOTES_H

#define STDIN_NOTE(operand) "With no " operand ", or for -, standard input is read.\n"

#define INPUT_NOTES                                                                                \
    STDIN_NOTE("FILE")                                                                             \
    "Compressed input is recognised. FIELDS is a list with commas: numbers, names\n"               \
    "from a CSV header, JSON paths, or with --log: ip, user, time, method, url, path,\n"           \
    "status, referer, agent, vhost and forwarded. After a field that holds a time,\n"              \
    ":hour, :day, :week or :month gives its period.\n"

#endif
