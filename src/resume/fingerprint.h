/* Knowing a file by its content, whatever its name has become. */
#ifndef PFCLI_RESUME_FINGERPRINT_H
#define PFCLI_RESUME_FINGERPRINT_H

#include "hash/salt.h"

enum {
    FINGERPRINT_HEAD_SIZE = 1024
};

enum coverage {
    COVER_SAMPLES, /* the start, the end and pieces between them; all of up to 256 KiB */
    COVER_ALL,
};

/* A hash that cannot be worked back to the text. With a secret salt, nor can a guess be tested. */
uint64_t fingerprint_text(const struct salt *salt, struct text text);

/* Of the file's first `size` bytes. Fails if they cannot be read. */
bool fingerprint_file(const struct salt *salt, int descriptor, uint64_t size,
                      enum coverage coverage, uint64_t *fingerprint);

#endif
