/* Standard output. A write that fails makes the program fail, when the stream is closed. */
#ifndef PFCLI_TERMINAL_OUTPUT_H
#define PFCLI_TERMINAL_OUTPUT_H

#include "base/buffer.h"
#include "base/error.h"

/* Keeps files that are opened later off descriptors 0 to 2, where a message could land in a
   sketch. Using a standard stream that was closed still fails. */
bool output_reserve_descriptors(struct error *error);

/* Prints the buffer and empties it. A failure is kept for output_close(). */
void output_drain(struct buffer *buffer);

/* Drains the buffer only once it is worth a system call. */
void output_drain_if_long(struct buffer *buffer);

/* Appends the number in decimal, at several times the speed of printf(). */
void output_append_number(struct buffer *buffer, uint64_t number);

/* The columns of the terminal on that descriptor, or 0 if they are unknown. */
size_t output_terminal_width(int descriptor);

/* The columns that standard output should fit: $COLUMNS, or else its terminal's, or else 80. */
size_t output_width(void);

/* Fails if anything that was printed, by any means, did not arrive. */
bool output_close(struct error *error);

#endif
