/* The `ascii` format.

   Sparse: each register in use, rising, as index << 6 | rank in four base64url digits.

       H Y L L s | C I c C | C v Q E          CIcC is 2, 8, 28, 2: index 8732, rank 2

   Dense: '0' + rank for each register.

       H Y L L d | 0 3 1 : ...                ranks 0, 3, 1, 10 */
#ifndef PFCLI_CODEC_ASCII_H
#define PFCLI_CODEC_ASCII_H

#include "codec/cursor.h"

#define BASE64URL_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

enum {
    DIGIT_BITS = 6,
    DENSE_ZERO = '0',
    ASCII_SPARSE = 's',
    ASCII_DENSE = 'd',
    ASCII_ENTRY_SIZE = 4,
    ASCII_SIZE_MAX = PREFIX_SIZE + FIXED_REGISTER_COUNT * ASCII_ENTRY_SIZE,
};

/* These validate the sketch at the cursor, which has their prefix, and skip it. A sparse one ends
   with the text, at a line end, at a tag or at the next magic. */
bool ascii_decode_sparse(struct cursor *cursor, struct decoding *decoding, struct error *error);
bool ascii_decode_dense(struct cursor *cursor, struct decoding *decoding, struct error *error);

/* The sketch must have FIXED_PRECISION. */
void ascii_append(struct buffer *out, const struct sketch *sketch);

/* The body of the dense encoding, at any precision. */
bool ascii_decode_ranks(struct cursor *cursor, unsigned precision, struct decoding *decoding,
                        struct error *error);
void ascii_append_ranks(struct buffer *out, const struct sketch *sketch);

/* Writes the number in `count` digits, the highest first, and returns their end. */
static inline uint8_t *ascii_put_digits(uint8_t *at, uint64_t number, size_t count)
{
    while (count--)
        *at++ = (uint8_t)BASE64URL_DIGITS[number >> count * DIGIT_BITS & 63];
    return at;
}

#endif
