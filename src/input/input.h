/* One input as a series of chunks, for many threads.

   A plain file's blocks are read by several threads at once; anything else by one at a time.
   Either way the blocks pass through the cutter in order. */
#ifndef PFCLI_INPUT_INPUT_H
#define PFCLI_INPUT_INPUT_H

#include "input/cutter.h"
#include "input/pin.h"
#include "input/turns.h"
#include "input/unwrap.h"

/* Why a last record that has no end was left out. */
enum leftover {
    LEFTOVER_NONE,
    LEFTOVER_LIVE, /* under --every, whose input often ends in mid-line */
    LEFTOVER_GROWING,
    LEFTOVER_HAS_WRITER,
    LEFTOVER_IN_DOUBT, /* the file changed lately, and the system will not say if it has a writer */
    LEFTOVER_PARTS,    /* a message is in parts, and the input ends before its last one */
};

struct input_settings {
    enum line_rule rule;
    size_t skipped_lines;
    unsigned threads; /* that a decoder may start: -j, or 0 */
    bool is_stored;   /* the result is saved, so a half-written line would count for good */
    /* NULL, or the input is live, and once this is set it ends with what has arrived. */
    const atomic_bool *stop;
};

struct input {
    struct input_settings settings;

    /* The bytes pass through these three in turn. Before the first claim, resume/trail.c may move
       them past what an earlier run has read, and set the watcher. */
    struct file file;
    struct unwrapper unwrapper;
    struct cutter cutter;
    /* If set, sees each chunk once it is cut, in order. */
    void (*watcher)(void *context, const struct input *input, const struct chunk *chunk);
    void *watcher_context;

    struct error *late_error; /* of a live read, held back until the text before it is out */

    /* Under the caller's lock. */
    uint64_t claimed;
    uint64_t next_offset;
    bool is_positioned;  /* threads read the remaining blocks at once, each at its own offset */
    bool is_unavailable; /* no block is left, or the next must wait for one that is being read */

    /* These and the cutter belong to the chunk whose turn it is. */
    bool has_failed;
    enum leftover leftover; /* set with the last block */
    struct turns turns;
};

/* A failure leaves errno set. */
struct input *input_open(struct pin *pin, struct input_settings settings,
                         struct boundaries boundaries, struct error *error);
void input_close(struct input *input);

/* Why the last record was left out. Call it once the last chunk has been read. */
enum leftover input_leftover(const struct input *input);

/* A regular file's modification time, or else the present. Any thread may ask. */
int64_t input_written(const struct input *input);

/* Starts a regular file again, with boundaries that have seen nothing. No chunk has been claimed.
 */
void input_rewind(struct input *input, struct boundaries boundaries);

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
