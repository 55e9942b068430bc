/* Parts of padded text, and the rules for what a line is. */
#ifndef PFCLI_SIMD_SPAN_H
#define PFCLI_SIMD_SPAN_H

#include "base/text.h"

enum {
    /* Text given to a kernel is followed by this many readable bytes of any value. Registers and
       encoded sketches need none. */
    TEXT_PADDING = 128,

    BOM_SIZE = 3,
    BOM_LEAD = 0xef,
};

/* Offsets into some text. */
struct span {
    uint32_t start;
    uint32_t end;
};

enum line_rule {
    LINES_TEXT, /* end at LF, CRLF or CR; lose a byte-order mark; empty ones are left out */
    LINES_RAW,  /* end at LF */
    LINES_ZERO, /* end at NUL */
};

static inline uint8_t line_terminator(enum line_rule rule)
{
    return rule == LINES_ZERO ? '\0' : '\n';
}

static inline bool is_line_end(uint8_t byte)
{
    return byte == '\n' || byte == '\r';
}

/* Reads no further than a line end. */
static inline bool starts_with_bom(const uint8_t *at)
{
    return at[0] == BOM_LEAD && at[1] == 0xbb && at[2] == 0xbf;
}

static inline struct text span_text(const uint8_t *text, struct span span)
{
    return (struct text){text + span.start, span.end - span.start};
}

static inline struct span span_trim(const uint8_t *text, struct span span)
{
    if (span.start < span.end && text[span.start] > ' ' && text[span.end - 1] > ' ')
        return span;
    while (span.start < span.end && is_blank(text[span.start]))
        span.start++;
    while (span.start < span.end && is_blank(text[span.end - 1]))
        span.end--;
    return span;
}

#endif
