/* What a file has besides its content: owner, group, mode and, on Linux, its ACL and extended
   attributes. Functions fail with errno set. */
#ifndef PFCLI_SAVE_ATTRIBUTES_H
#define PFCLI_SAVE_ATTRIBUTES_H

#include <sys/stat.h>

#include "base/buffer.h"
#include "base/error.h"

struct attributes {
    struct stat status;     /* filled in by the caller */
    struct buffer extended; /* for each: the name, a NUL, the size as a size_t, the value */
};

/* Also sets an owner or group that this user namespace may lack to -1. */
bool attributes_read(struct attributes *attributes, int file);

/* Gives them to a new file of mode 600, as far as is permitted, and at no point opens it to anyone
   whom the original kept out. */
bool attributes_apply(const struct attributes *attributes, int file);

/* Explains, from errno, why writing a file with these attributes failed. Returns false. */
bool attributes_refuse_write(const char *name, struct error *error);

void attributes_free(struct attributes *attributes);

#endif
