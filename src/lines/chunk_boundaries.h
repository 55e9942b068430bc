/* Where text may be cut between threads. */
#ifndef PFCLI_LINES_CHUNK_BOUNDARIES_H
#define PFCLI_LINES_CHUNK_BOUNDARIES_H

#include "base/buffer.h"
#include "base/error.h"
#include "lines/rules.h"

enum {
    /* A format settles how to read an input within this much of its start. */
    HEAD_SIZE_MAX = 1024 * 1024,
    RECORD_MAX = 64 * 1024 * 1024,
};

enum hurry {
    HURRY_NONE,  /* more text follows shortly */
    HURRY_SOME,  /* give what can be given now */
    HURRY_FINAL, /* no more text follows */
    HURRY_ENDED, /* and none is being written; said only with CUTTING_ANYWHERE */
};

enum cutting {
    CUTTING_UNKNOWN,  /* ask again with more text; if there is none, this means at lines */
    CUTTING_AT_LINES, /* each line is a record, and the boundaries are not asked again */
    CUTTING_ANYWHERE, /* find() sees unfinished lines too, and may cut within a line */
};

/* For a format whose records may hold line ends. */
struct boundaries {
    /* Sets *whole to the size of the whole records that start the padded text, or to 0 to be asked
       again with more of it. */
    bool (*find)(void *context, struct text text, enum hurry hurry, size_t *whole,
                 struct error *error);
    /* If set, sees each text that is given out, in order, and says what else its scan must know. */
    void (*describe)(void *context, struct text text, struct buffer *notes);
    void *context;
    /* If set, is shown the input's start before anything is cut. */
    enum cutting (*choose)(void *context, struct text text, enum hurry hurry);
    /* If set, it is the only one: a record may be in parts, each a line that only LF ends, with
       other records between them. Sees each text that is given out, in order. It holds back the
       parts of the records that the text leaves open, and puts them in the notes of the text that
       ends them. Sets *settled to the last position at which no record is open, or to 0. */
    bool (*hold_parts)(void *context, struct text text, struct buffer *notes, size_t *settled,
                       struct error *error);
};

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
