/* --files0-from: operands that are too many for a command line. */
#ifndef PFCLI_OPTIONS_NAME_LIST_H
#define PFCLI_OPTIONS_NAME_LIST_H

#include "base/buffer.h"
#include "options/options.h"

/* Makes the names in that file the operands. They point into `content`. */
bool name_list_read(const char *list_name, struct buffer *content, struct options *options,
                    struct error *error);

#endif
