/* Taking hold of all inputs before any is read, so that a rotation meanwhile skips none. */
#ifndef PFCLI_INGEST_PINS_H
#define PFCLI_INGEST_PINS_H

#include "input/file.h"

/* Returns a pin for each name. Fails on an input that is missing, unreadable or a folder. */
struct pin *pins_new(const char *const *names, size_t count, struct error *error);
void pins_free(struct pin *pins, size_t count);

#endif
