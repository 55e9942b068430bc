/* What a file holds before a save replaces it, and whether it may be replaced. */
#ifndef PFCLI_STORE_STORED_H
#define PFCLI_STORE_STORED_H

#include <sys/stat.h>

#include "base/buffer.h"
#include "base/error.h"
#include "codec/format.h"
#include "hll/sketch.h"

/* All zero is ready for stored_load(), which may be called again and again. */
struct stored {
    bool exists;
    struct stat status;
    struct buffer bytes;
    enum sketch_format format; /* FORMAT_UNSET if there is no sketch yet */
    struct sketch sketch;
};

/* Reads `path`, from path_resolve(), relative to `folder`; `name` is what the user calls it. Fails
   unless it is missing, an empty *.hyll or a single sketch, in a regular file that is writable. */
bool stored_load(struct stored *stored, int folder, const char *path, const char *name,
                 struct error *error);

void stored_free(struct stored *stored);

#endif
