/* POSIX ACLs, in the form that Linux gives them as an extended attribute. */
#ifndef PFCLI_SAVE_ACL_H
#define PFCLI_SAVE_ACL_H

#include <sys/stat.h>

#include "base/buffer.h"

/* Appends the ACL for a file that has passed from the owner and group of `before` to those of
   `after`. The former ones keep their rights by name, and the new group gains none. */
void acl_adapt(struct buffer *out, struct text acl, const struct stat *before,
               const struct stat *after);

#endif
