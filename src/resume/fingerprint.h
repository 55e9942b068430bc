/* Knowing a file by its content, whatever its name has become. A fingerprint is a hash that cannot
   be worked back to the text. With a secret salt, nor can a guess be tested. */
#ifndef PFCLI_RESUME_FINGERPRINT_H
#define PFCLI_RESUME_FINGERPRINT_H

#include "hash/salt.h"

enum {
    FINGERPRINT_HEAD_SIZE = 4096,
    FINGERPRINT_HEADS_MAX = 13, /* one for each power of two up to that size */
};

uint64_t fingerprint_text(const struct salt *salt, struct text text);

/* Of the text's first 1, 2, 4 and so on bytes, as far as it reaches. Returns how many these are.
   A log of 100 bytes is known by the one of 64, which it still has when it has grown. */
size_t fingerprint_heads(const struct salt *salt, struct text text,
                         uint64_t heads[FINGERPRINT_HEADS_MAX]);

/* Of the start, the end and pieces between them of the file's first `size` bytes; of all, if they
   are no more than 256 KiB. Fails if they cannot be read. */
bool fingerprint_samples(const struct salt *salt, int descriptor, uint64_t size,
                         uint64_t *fingerprint);

/* How much of one file has been hashed. All zero is nothing. */
struct fingerprint_progress {
    uint64_t size;
    uint64_t hash;        /* of that many bytes */
    uint64_t pieces_hash; /* of the full pieces among them */
};

/* Of all the file's first `size` bytes. It goes on from the progress if it can, and so may describe
   the bytes as they were at an earlier call. Fails if they cannot be read. */
bool fingerprint_whole(const struct salt *salt, int descriptor, uint64_t size,
                       struct fingerprint_progress *progress, uint64_t *fingerprint);

/* What fingerprint_whole() gives for a file that holds these bytes. */
uint64_t fingerprint_content(const struct salt *salt, struct text content);

#endif
