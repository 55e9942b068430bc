/* The encodings of sketches that are finer than Redis's. A tag must follow each.

       H Y L L h 2 0 | hashes       up to 2^(20 - 3), rising, in eleven base64url digits each
       H Y L L r 2 0 | ranks        '0' + rank for each of 2^20 registers, not all of them zero
       H Y L L x     | hashes       any number: an exact sketch */
#ifndef PFCLI_CODEC_FINE_H
#define PFCLI_CODEC_FINE_H

#include "codec/cursor.h"

enum {
    FINE_HASHES = 'h',
    FINE_REGISTERS = 'r',
    FINE_EXACT = 'x',
    FINE_HASH_SIZE = 11,
};

/* These validate the sketch at the cursor, which has their prefix, and skip it. */
bool fine_decode_hashes(struct cursor *cursor, struct decoding *decoding, struct error *error);
bool fine_decode_registers(struct cursor *cursor, struct decoding *decoding, struct error *error);

/* For a text that starts with one of these prefixes, returns the size of the sketch before its
   tag, or 0 if the text is enough to refuse it. A size over the text's may grow with the text. */
size_t fine_measure(struct text text, size_t memory_limit);

/* Whether such a text is long, and starts as a valid sketch does. */
bool fine_starts_long_sketch(struct text text);

/* The sketch's precision must be over FIXED_PRECISION. */
void fine_append(struct buffer *out, const struct sketch *sketch);

#endif
