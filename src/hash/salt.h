/* Replacing elements with keyed hashes, so that nobody can test a sketch for a person. */
#ifndef PFCLI_HASH_SALT_H
#define PFCLI_HASH_SALT_H

#include "base/error.h"
#include "base/text.h"

enum {
    SALTED_SIZE = 16
};

struct salt {
    uint8_t key[16];
    char fingerprint[9]; /* hex digits that tell salts apart, and give nothing of the key away */
};

bool salt_load(struct salt *salt, const char *name, struct error *error);

/* Writes SALTED_SIZE hex digits. */
void salt_apply(const struct salt *salt, struct text element, uint8_t *out);

#endif
