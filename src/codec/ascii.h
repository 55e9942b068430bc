/* The `ascii` format.

   Sparse: each register in use, rising, as index << 6 | rank in four base64url digits.

       H Y L L s | C I c C | C v Q E          CIcC is 2, 8, 28, 2: index 8732, rank 2

   Dense: '0' + rank for each register.

       H Y L L d | 0 3 1 : ...                ranks 0, 3, 1, 10 */
#ifndef PFCLI_CODEC_ASCII_H
#define PFCLI_CODEC_ASCII_H

#include "base/buffer.h"
#include "codec/cursor.h"
#include "codec/decoding.h"
#include "codec/redis_precision.h"
#include "hll/sketch.h"

enum {
    ASCII_SPARSE = 's',
    ASCII_DENSE = 'd',
    ASCII_ENTRY_SIZE = 4,
    ASCII_SIZE_MAX = TAG_SIZE + FIXED_REGISTER_COUNT * ASCII_ENTRY_SIZE,
};

/* These validate the sketch at the cursor, whose tag is theirs, and pass it. A sparse one ends with
   the text, at a line end or at the next magic. */
bool ascii_decode_sparse(struct cursor *cursor, struct decoding *decoding, struct error *error);
bool ascii_decode_dense(struct cursor *cursor, struct decoding *decoding, struct error *error);

/* The sketch must have FIXED_PRECISION. */
void ascii_append(struct buffer *out, const struct sketch *sketch);

#endif
