/* What the decoders share: their place in the input, their result, and how they say what is wrong.
 */
#ifndef PFCLI_CODEC_CURSOR_H
#define PFCLI_CODEC_CURSOR_H

#include "codec/sketch_format.h"
#include "hll/sketch.h"

/* Every encoding starts with the magic and a byte that names the encoding. */
#define SKETCH_MAGIC "HYLL"

enum {
    MAGIC_SIZE = sizeof SKETCH_MAGIC - 1,
    PREFIX_SIZE = MAGIC_SIZE + 1,
};

struct cursor {
    struct text rest;
    uint64_t offset; /* of rest, in the whole input */
};

static inline void cursor_skip(struct cursor *cursor, size_t size)
{
    cursor->rest = text_after(cursor->rest, size);
    cursor->offset += size;
}

/* The size of the LF or CRLF that starts the text, or 0. */
static inline size_t cursor_line_end_size(struct text text)
{
    const size_t cr = text.size && text.data[0] == '\r';
    return text.size > cr && text.data[cr] == '\n' ? cr + 1 : 0;
}

/* What a decoder is given, and what it gives back. */
struct decoding {
    uint32_t *entries;   /* ENTRIES_ROOM of them, for a sparse sketch's view to point to */
    uint8_t floor;       /* entries of this rank or lower may be left out */
    size_t memory_limit; /* for the hashes of an exact sketch; see struct stream */

    uint64_t *hashes;        /* for the caller to free, after a failure too */
    struct sketch_view view; /* set by a decoder that succeeds */
};

/* Blames the byte that is `ahead` of the cursor. Returns false. */
bool cursor_refuse(const struct cursor *cursor, size_t ahead, struct error *error,
                   const char *format, ...) PRINTF_LIKE(4);

/* The same for the flaws that several encodings can have. */
bool cursor_refuse_rank(const struct cursor *cursor, size_t ahead, unsigned rank,
                        unsigned precision, struct error *error);
bool cursor_refuse_short(const struct cursor *cursor, size_t ahead, size_t registers_read,
                         unsigned precision, struct error *error);

#endif
