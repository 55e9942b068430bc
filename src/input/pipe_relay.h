/* Fast reading of a pipe on Linux, which locks a pipe while it copies, so that the writer and the
   reader take turns. If the pages are first spliced into a pipe of our own, which copies nothing,
   both can work at once. */
#ifndef PFCLI_INPUT_PIPE_RELAY_H
#define PFCLI_INPUT_PIPE_RELAY_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* All zero reads any descriptor directly. */
struct pipe_relay {
    bool is_wanted;
    bool is_open;
    int ends[2];
};

/* Enlarges the pipe, and lets the relay open once the pipe has proved to be long. */
void pipe_relay_prepare(struct pipe_relay *relay, int descriptor);

/* As read(), from a descriptor that has given `offset` bytes so far. */
ssize_t pipe_relay_read(struct pipe_relay *relay, int descriptor, uint64_t offset, uint8_t *data,
                        size_t size);

void pipe_relay_close(struct pipe_relay *relay);

#endif
