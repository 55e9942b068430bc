/* A look at the start of an input, which can afterwards be read as if nobody had looked.

   What is taken from a pipe cannot be put back. As with ungetc(), the process keeps it, and
   pin_open() hands it to the pipe's next reader. Calls must not overlap. */
#ifndef PFCLI_INPUT_PEEK_H
#define PFCLI_INPUT_PEEK_H

#include "input/pin.h"

struct peek {
    size_t skipped_lines;
    size_t wanted_lines;
    /* Seconds to wait for any pipe but the first, since one writer may fill them in turn. */
    double patience;
};

/* Puts the input's first lines in the buffer, decompressed, in UTF-8 and padded. They are fewer
   than wanted if they pass HEAD_SIZE_MAX, or the input fails, which its reader will report. */
void peek_lines(const char *name, struct peek peek, struct buffer *lines);

/* If the pin's pipe or terminal was looked at, hands it to the file. */
bool peek_take_stream(const struct pin *pin, struct file *file);

#endif
