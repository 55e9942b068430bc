/* Telling which decoder an input needs by its first bytes. */
#ifndef PFCLI_INPUT_MAGIC_H
#define PFCLI_INPUT_MAGIC_H

#include "input/decoders/decoder.h"

enum {
    MAGIC_MAX = 10
};

/* Each byte lies between its lowest and its highest value. */
struct signature {
    size_t size;
    uint8_t lowest[MAGIC_MAX + 1];
    uint8_t highest[MAGIC_MAX + 1];
};

#define SIGNATURE_BETWEEN(lowest, highest)                                                         \
    {                                                                                              \
        sizeof(lowest) - 1, lowest, highest                                                        \
    }
#define SIGNATURE(bytes) SIGNATURE_BETWEEN(bytes, bytes)

/* How many of the first bytes fit the signature. */
size_t magic_shared_size(const struct signature *signature, struct text head);

struct wrapping {
    const char *name;
    const struct decoder *decoder; /* or NULL, and then: */
    const char *refusal;
    bool is_charset;
};

/* Sets *found, to NULL for plain text. Returns false if more bytes could change the answer. */
bool magic_recognise(struct text head, const struct wrapping **found);

#endif
