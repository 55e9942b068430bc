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

#endif
