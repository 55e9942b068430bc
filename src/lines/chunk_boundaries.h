/* Where an input may be cut into texts that threads scan independently.

   By default any line end will do. A format whose records are not simply lines says more through a
   struct boundaries. input/cutter.c calls its functions in the input's order, one at a time. */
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

/* Whether a format may wait for more text before it decides. */
enum hurry {
    HURRY_NONE,  /* it may: more text follows shortly */
    HURRY_SOME,  /* more may follow, but not soon, as from `tail -f`; it should give what it can */
    HURRY_FINAL, /* this run reads no more, though a writer may yet finish the last record */
    /* The input is complete, so an unfinished record is damage. Only a format that has chosen
       CUTTING_ANYWHERE is told this; the others get HURRY_FINAL. */
    HURRY_ENDED,
};

enum cutting {
    CUTTING_UNKNOWN,  /* ask again with more text; if none comes, cut at lines */
    CUTTING_AT_LINES, /* each line is a record, as in JSON Lines; no function is called again */
    CUTTING_ANYWHERE, /* records may share a line, as in a JSON array */
};

/* Each function may be NULL. A text's notes are bytes that go with it to the thread that scans it,
   and tell what that thread cannot see, such as the #Fields: line in force at the text's start. */
struct boundaries {
    /* For records that may hold line ends, as CSV's do. Sets *whole to the size of the whole
       records at the start of the padded text; the rest is shown again with more behind it. The
       text is whole lines, unless it is cut anywhere or its first line passes HEAD_SIZE_MAX. */
    bool (*find)(void *context, struct text text, enum hurry hurry, size_t *whole,
                 struct error *error);

    /* Writes the notes of a text that has been cut off. */
    void (*describe)(void *context, struct text text, struct buffer *notes);

    void *context;

    /* Is shown the input's start, before anything is cut, until it can tell how to cut. */
    enum cutting (*choose)(void *context, struct text text, enum hurry hurry);

    /* Takes the place of all the above where a long record is written as several lines, its parts,
       with other records between them, as in a container's log. Only LF then ends a line. It is
       shown each text that has been cut off, keeps the parts of records that are unfinished, and
       puts them in the notes of the later text that has the last part. Sets *settled to the last
       position in the text at which no record is unfinished, or to 0. */
    bool (*hold_parts)(void *context, struct text text, struct buffer *notes, size_t *settled,
                       struct error *error);
};

#endif
