/* A decoder's place in its input, and how it says what is wrong there. */
#ifndef PFCLI_CODEC_CURSOR_H
#define PFCLI_CODEC_CURSOR_H

#include "base/error.h"
#include "base/text.h"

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

static inline bool starts_with_magic(struct text text)
{
    return text.size >= MAGIC_SIZE && memcmp(text.data, SKETCH_MAGIC, MAGIC_SIZE) == 0;
}

/* The size of the LF or CRLF that starts the text, or 0. */
static inline size_t line_end_size(struct text text)
{
    const size_t cr = text.size && text.data[0] == '\r';
    return text.size > cr && text.data[cr] == '\n' ? cr + 1 : 0;
}

/* Blames the byte that is `ahead` of the cursor. Returns false. */
bool cursor_refuse(const struct cursor *cursor, size_t ahead, struct error *error,
                   const char *format, ...) PRINTF_LIKE(4);

/* The same for the flaws that several encodings can have. */
bool cursor_refuse_rank(const struct cursor *cursor, size_t ahead, unsigned rank,
                        unsigned precision, struct error *error);
bool cursor_refuse_short(const struct cursor *cursor, size_t ahead, size_t registers_read,
                         unsigned precision, struct error *error);

#endif
