/* One input as a series of chunks, for many threads.

   A plain file's blocks are read by several threads at once; anything else by one at a time.
   Either way the blocks pass through the cutter in order. */
#ifndef PFCLI_INPUT_INPUT_H
#define PFCLI_INPUT_INPUT_H

#include <stdatomic.h>

#include "input/cutter.h"
#include "input/pin.h"
#include "input/trail.h"

/* Why a last record that has no end was left out. */
enum leftover {
    LEFTOVER_NONE,
    LEFTOVER_LIVE,
    LEFTOVER_GROWING,
    LEFTOVER_HAS_WRITER,
    LEFTOVER_IN_DOUBT, /* the file changed lately, and the system will not say if it has a writer */
    LEFTOVER_PARTS,    /* a message is in parts, and the input ends before its last one */
};

struct input_settings {
    enum line_rule rule;
    struct boundaries boundaries;
    size_t skipped_lines;
    unsigned threads; /* that a decoder may start: -j, or 0 */
    bool keeps_trail; /* for input_go_to() and input_end() */
    bool is_stored;   /* so a half-written line would count for good */
    /* NULL, or the input is live, and once this is set it ends with what has arrived. */
    const atomic_bool *stop;
};

struct input;

/* A failure leaves errno set. */
struct input *input_open(struct pin *pin, struct input_settings settings, struct error *error);
void input_close(struct input *input);

/* Why the last record was left out. Call it once the last chunk has been read. */
enum leftover input_leftover(const struct input *input);

/* A regular file's modification time, or else the present. Any thread may ask. */
int64_t input_written(const struct input *input);

const struct file *input_file(const struct input *input);

/* These three are for a regular file of which no chunk has been claimed. */

/* Leaves nothing to be read. */
void input_pass_over(struct input *input);

/* Goes on from an earlier run's place. After a failure the input must be rewound. */
bool input_go_to(struct input *input, const struct place *place);

/* Starts again, with boundaries that have seen nothing. */
void input_rewind(struct input *input, struct input_settings settings);

struct input_end {
    bool can_go_on; /* if not, the place is merely the end of the file */
    struct place place;
    bool precedes_last_line;  /* which was given out, but has no line end and so may yet grow */
    uint64_t lines_to_reread; /* were given out, but lie after a part of a record that is open */
    bool is_compressed;
};

/* Call it once the last chunk has been read. */
struct input_end input_end(const struct input *input);

/* Once a regular file has been read, puts the start of its text in the room, skipped lines too.
   Returns the size, which falls short by less than a character unless the text ends. */
size_t input_read_start(struct input *input, struct room room);

/* A chunk takes four steps. The caller holds one lock around every claim and release. */

/* Returns false if the input has no block to give, for now or for good. */
bool input_claim(struct input *input, struct chunk *chunk);

/* Sets the chunk's text, which is empty if no record was completed by the deadline. */
bool input_read(struct input *input, struct chunk *chunk, double deadline, struct error *error);

/* Lets the next block be claimed, if it had to wait for this one's read. */
void input_release(struct input *input, const struct chunk *chunk);

/* Frees what the chunk holds of a long record, once its text is no longer needed. */
void input_discard(struct input *input, struct chunk *chunk);

#endif
