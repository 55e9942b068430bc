/* Telling what an input is by its first bytes. */
#ifndef PFCLI_INPUT_MAGIC_H
#define PFCLI_INPUT_MAGIC_H

#include "input/decoder.h"

enum {
    MAGIC_MAX = 10
};

struct wrapping {
    const char *name;
    const struct decoder *decoder; /* or NULL, and then: */
    const char *refusal;
    bool is_charset;
};

/* Sets *found, to NULL for plain text. Returns false if more bytes could change the answer. */
bool magic_recognise(struct text head, const struct wrapping **found);

#endif
