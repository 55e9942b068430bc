/* What makes a sketch `tagged`: a version, the spelling of its tag, and a CRC-32. In version 1,
   that is of every byte from the magic to the last bar.

       HYLLsCIcCCvQE  #1|lines|d5ba76c1

   A sketch that was made under a key has version 2, which names the key's columns. The last of them
   are in front of it, and the others went into its file's name. The CRC-32 starts at the key.

       /about TAB  HYLLsCIcCCvQE  #2|lines|@day,path|CHECKSUM */
#ifndef PFCLI_CODEC_TAGGED_H
#define PFCLI_CODEC_TAGGED_H

#include "codec/cursor.h"
#include "hll/schema.h"
#include "hll/sketch.h"

enum {
    TAGGED_MARK = '#',
    TAGGED_NAMES_MAX = 16384,
    TAGGED_SIZE_MAX = sizeof "#2|||01234567" - 1 + TAG_SIZE_MAX + TAGGED_NAMES_MAX,
};

/* What stands before a tag on its line. */
struct tagged_front {
    size_t key_size; /* with its last TAB */
    size_t key_columns;
    size_t sketch_size;
};

static inline bool tagged_starts(struct text text)
{
    return text.size && text.data[0] == TAGGED_MARK;
}

/* Whether the first TAGGED_MARK in the text is followed by a version and a bar. */
bool tagged_is_within(struct text text);

/* The names in the tag that ends the text, which is not validated. NULL if it has none. */
const struct schema *tagged_peek_names(struct text line);

/* Validates the tag at the cursor, skips it, and gives the view its tag. */
bool tagged_decode(struct cursor *cursor, struct tagged_front front, struct sketch_view *view,
                   struct error *error);

/* Tags the sketch that ends the buffer, and starts at `start`, or whose key does at `line_start`.
   Names that are NULL, or spelled in over TAGGED_NAMES_MAX bytes, give version 1. */
void tagged_append(struct buffer *out, size_t line_start, size_t start, const struct tag *tag,
                   const struct schema *names);

/* The last step of that, for a buffer that ends with the last bar. */
void tagged_append_checksum(struct buffer *out, size_t start);

#endif
