/* The lines of a W3C extended log that start with #, and say how to read those that follow. */
#ifndef PFCLI_FORMATS_W3C_DIRECTIVES_H
#define PFCLI_FORMATS_W3C_DIRECTIVES_H

#include "base/buffer.h"

enum {
    W3C_NAMES_SIZE_MAX = 64 * 1024
};

/* What the directives so far have said. All zero is the start of an input. */
struct w3c_directives {
    struct buffer names; /* of the last #Fields:, cut a byte past the limit */
    bool is_local_time;  /* as in Windows Firewall's logs; the specification has only UTC */
    bool awaits_fields;  /* a log's header has begun, and its #Fields: is still to come */
};

/* Takes note of the directives among whole lines. Returns whether it found any that matter. */
bool w3c_directives_read(struct w3c_directives *directives, struct text lines);

/* The boundaries put in a text's notes what holds at its start, and the thread that scans it loads
   that. The scan meets the later directives by itself. */
void w3c_directives_describe(void *context, struct text text, struct buffer *notes);
void w3c_directives_load(struct w3c_directives *directives, struct text notes);

/* Takes the next of the names in `rest`. Returns false if none is left. */
bool w3c_next_name(struct text *rest, struct text *name);

#endif
