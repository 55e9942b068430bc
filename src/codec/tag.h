/* What makes a sketch `tagged`: a version, the ways of its origin, and a CRC-32. In version 1, that
   is of every byte from the magic to the last bar.

       HYLLsCIcCCvQE  #1|lines|d5ba76c1

   A sketch that was made under a key has version 2, which names the key's columns. The last of them
   are in front of it, and the others went into its file's name. The CRC-32 starts at the key.

       /about TAB  HYLLsCIcCCvQE  #2|lines|@day,path|CHECKSUM */
#ifndef PFCLI_CODEC_TAG_H
#define PFCLI_CODEC_TAG_H

#include "codec/cursor.h"
#include "hll/decoded_view.h"
#include "hll/schema.h"

enum {
    TAG_MARK = '#',
    TAG_NAMES_MAX = 16384,
    TAG_SIZE_MAX = sizeof "#2|||01234567" - 1 + ORIGIN_SIZE_MAX + TAG_NAMES_MAX,
};

/* What stands before a tag on its line. */
struct tag_front {
    size_t key_size; /* with its last TAB */
    size_t key_columns;
    size_t sketch_size;
};

static inline bool starts_with_tag(struct text text)
{
    return text.size && text.data[0] == TAG_MARK;
}

/* Whether the first TAG_MARK in the text is followed by a version and a bar. */
bool tag_is_within(struct text text);

/* The names in the tag that ends the text, which is not validated. NULL if it has none. */
const struct schema *tag_peek_names(struct text line);

/* Validates the tag at the cursor, passes it, and gives the view its origin. */
bool tag_decode(struct cursor *cursor, struct tag_front front, struct sketch_view *view,
                struct error *error);

/* Tags the sketch that ends the buffer, and starts at `start`, or whose key does at `line_start`.
   Names that are NULL, or spelled in over TAG_NAMES_MAX bytes, give version 1. */
void tag_append(struct buffer *out, size_t line_start, size_t start, const struct origin *origin,
                const struct schema *names);

/* The last step of that, for a buffer that ends with the last bar. */
void tag_append_checksum(struct buffer *out, size_t start);

#endif
