/* What a line is. */
#ifndef PFCLI_LINES_RULES_H
#define PFCLI_LINES_RULES_H

#include "base/span.h"

enum {
    BOM_SIZE = 3,
    BOM_LEAD = 0xef,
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

/* The size of the text up to and with its last such byte, or 0. */
static inline size_t size_through_last(struct text text, uint8_t byte)
{
    const uint8_t *found = text_find_last(text, byte);
    return found ? (size_t)(found - text.data) + 1 : 0;
}

static inline size_t size_of_whole_lines(struct text text, enum line_rule rule)
{
    const size_t whole = size_through_last(text, line_terminator(rule));
    return rule == LINES_TEXT ? whole + size_through_last(text_after(text, whole), '\r') : whole;
}

#endif
