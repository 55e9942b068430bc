/* From a command's arguments to its options. */
#ifndef PFCLI_OPTIONS_ARGUMENTS_H
#define PFCLI_OPTIONS_ARGUMENTS_H

#include "base/buffer.h"
#include "options/syntax.h"

struct arguments {
    struct options options;
    uint64_t given;     /* of OPTION_BIT() */
    struct buffer list; /* what the file of --files0-from holds */
};

static inline bool arguments_have(const struct arguments *arguments, enum option_id id)
{
    return arguments->given & OPTION_BIT(id);
}

/* argv[0] is the command's name. Stops early at --help or --version, and leaves the options
   incomplete. Whatever it returns, arguments_free() is due. */
enum status arguments_parse(struct arguments *arguments, const struct command *command, int argc,
                            char **argv, struct error *error);

void arguments_free(struct arguments *arguments);

#endif
