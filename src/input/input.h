/* One input as a series of chunks, for many threads.

   A plain file's blocks are read by several threads at once; anything else by one at a time.
   Either way the blocks pass through the cutter in order. */
#ifndef PFCLI_INPUT_INPUT_H
#define PFCLI_INPUT_INPUT_H

#include <stdatomic.h>

#include "input/cutter.h"

struct input_settings {
    enum line_rule rule;
    struct boundaries boundaries;
    size_t skipped_lines;
    /* NULL, or the input is live, and once this is set it ends with what has arrived. */
    const atomic_bool *stop;
};

struct input;

/* "-" is standard input. A failure leaves errno set. */
struct input *input_open(const char *name, struct input_settings settings, struct error *error);
void input_close(struct input *input);

/* A chunk takes four steps. The caller holds one lock around every claim and release. */

/* Returns false if the input has no block to give, for now or for good. */
bool input_claim(struct input *input, struct chunk *chunk);

/* Sets the chunk's text, which is empty if no record was completed by the deadline. */
bool input_read(struct input *input, struct chunk *chunk, double deadline, struct error *error);

/* Lets the next block be claimed, if it had to wait for this one's read. */
void input_release(struct input *input, const struct chunk *chunk);

/* For when the text is no longer needed. */
void input_discard(struct input *input, struct chunk *chunk);

#endif
