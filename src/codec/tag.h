/* What makes a sketch `tagged`: a version, the ways of its origin, and the CRC-32 of every byte
   from the magic to the second bar.

       HYLLsCIcCCvQE  #1|lines|d5ba76c1 */
#ifndef PFCLI_CODEC_TAG_H
#define PFCLI_CODEC_TAG_H

#include "codec/cursor.h"
#include "hll/decoded_view.h"

enum {
    TAG_MARK = '#',
    TAG_SIZE_MAX = sizeof "#1||01234567" - 1 + ORIGIN_SIZE_MAX,
};

static inline bool starts_with_tag(struct text text)
{
    return text.size && text.data[0] == TAG_MARK;
}

/* Whether the first TAG_MARK in the text is followed by a version and a bar. */
bool tag_is_within(struct text text);

/* Validates the tag at the cursor, passes it, and gives the view its origin. The view was decoded
   from the `sketch_size` bytes before the cursor. */
bool tag_decode(struct cursor *cursor, size_t sketch_size, struct sketch_view *view,
                struct error *error);

/* Tags the sketch that the buffer holds from `start` on. */
void tag_append(struct buffer *out, size_t start, const struct origin *origin);

/* The last step of that, for a buffer that ends with the second bar. */
void tag_append_checksum(struct buffer *out, size_t start);

#endif
