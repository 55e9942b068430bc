/* The `redis` format: the string that Redis keeps under a HyperLogLog key.

       H Y L L | encoding | 0 0 0 | cached count, little-endian, 8 bytes | body

   Sparse: runs that cover every register.

       00xxxxxx             x + 1 zeros
       01xxxxxx yyyyyyyy    (x << 8 | y) + 1 zeros
       1vvvvvxx             x + 1 registers of rank v + 1

       62 1b | 84 | 5d e2   8,732 zeros, rank 2 once, 7,651 zeros

   Dense: six bits a register, from each byte's low bit upward.

       bbaaaaaa ccccbbbb ddddddcc */
#ifndef PFCLI_CODEC_REDIS_H
#define PFCLI_CODEC_REDIS_H

#include "codec/cursor.h"

enum {
    REDIS_DENSE = 0,
    REDIS_SPARSE = 1,
};

/* These validate the sketch at the cursor, which has their prefix, and skip it. */
bool redis_decode_sparse(struct cursor *cursor, struct decoding *decoding, struct error *error);
bool redis_decode_dense(struct cursor *cursor, struct decoding *decoding, struct error *error);

/* The sketch must have FIXED_PRECISION. */
void redis_append(struct buffer *out, const struct sketch *sketch);

/* Whether the text starts as the output of DUMP does for a sketch. */
bool redis_is_dump(struct text text);

#endif
