/* An envelope's view of one thread: a batch of the messages that it has unwrapped.

   An envelope is a step in front of a format whose records are lines. It finds the messages in
   records->text, and the format then reads each as a line.

       Nov  3 10:00:01 gate kernel: SRC=10.0.0.7 DPT=22
       time            host program message */
#ifndef PFCLI_RECORD_MESSAGES_H
#define PFCLI_RECORD_MESSAGES_H

#include "record/records.h"

enum {
    MESSAGES_MAX = 256,
    MESSAGE_FIELDS_MAX = 5,
};

struct messages {
    struct records *records; /* has the input's text, notes and state, and the tally */
    void *thread;            /* the envelope's state */
    uint32_t used;           /* a bit for each of its field_names that is wanted */

    /* Padded. It is records->text unless the envelope points it to copies, which need last only
       until messages_submit() returns. */
    struct text text;
    size_t count;
    /* In `text`, rising and not trimmed. A line end follows each, after any blanks. */
    struct span spans[MESSAGES_MAX];
    /* Where in records->text the line starts that an error would name. These rise too. */
    uint32_t origins[MESSAGES_MAX];
    /* The wanted ones, trimmed and padded. They may lie anywhere. */
    struct text values[MESSAGES_MAX][MESSAGE_FIELDS_MAX];
};

/* Has the format read the batch, and empties it. Returns whether the scan goes on. */
bool messages_submit(struct messages *messages);

/* Submits the batch, and then counts and skips a line of records->text that has no proper
   envelope. Returns whether the scan goes on. */
bool messages_reject(struct messages *messages, struct span line, const char *cause);

#endif
