/* From a command's arguments to its options. */
#ifndef PFCLI_OPTIONS_ARGUMENTS_H
#define PFCLI_OPTIONS_ARGUMENTS_H

#include "base/buffer.h"
#include "options/syntax.h"

struct arguments {
    struct options options;
    bool given[OPTION_COUNT];
    const char *list_name; /* --files0-from, or NULL */
    struct buffer list;    /* what it holds */
};

/* argv[0] is the command's name. Stops early at --help or --version, and leaves the options
   incomplete. Whatever it returns, arguments_free() is due. */
enum status arguments_parse(struct arguments *arguments, const struct command *command, int argc,
                            char **argv, struct error *error);

void arguments_free(struct arguments *arguments);

#endif
