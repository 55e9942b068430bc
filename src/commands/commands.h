/* One function, and one file, for each command. */
#ifndef PFCLI_COMMANDS_COMMANDS_H
#define PFCLI_COMMANDS_COMMANDS_H

#include "base/error.h"
#include "options/options.h"

/* The exit status. A command fills in the error for the last two, and main() prints it. */
enum status {
    STATUS_DONE,
    STATUS_FAILED,
    STATUS_USAGE,
};

enum status command_add(const struct options *options, struct error *error);
enum status command_compare(const struct options *options, struct error *error);
enum status command_count(const struct options *options, struct error *error);
enum status command_distinct(const struct options *options, struct error *error);
enum status command_inspect(const struct options *options, struct error *error);
enum status command_merge(const struct options *options, struct error *error);

#endif
