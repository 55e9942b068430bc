/* Output that waits until the command has succeeded: in memory while it is short, and then in a
   nameless file in TMPDIR. */
#ifndef PFCLI_TERMINAL_SPOOL_H
#define PFCLI_TERMINAL_SPOOL_H

#include "base/buffer.h"
#include "base/error.h"

/* All zero is an empty spool. */
struct spool {
    struct buffer latest; /* append here, and then call spool_trim() */
    bool has_file;
    int descriptor;
};

/* Moves the text to the file, if it has grown long. */
bool spool_trim(struct spool *spool, struct error *error);

/* Prints all that the spool holds. Failed writes come to light in output_close(). */
bool spool_print(struct spool *spool, struct error *error);

void spool_free(struct spool *spool);

#endif
