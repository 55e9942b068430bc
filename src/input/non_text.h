/* Knows files that are not lines of text, such as archives and sketches, by how they start.

   The watch copies the first bytes as they pass, and holds none back. So a live input's first line
   does not wait for the 512 bytes that would show a tar archive. */
#ifndef PFCLI_INPUT_NON_TEXT_H
#define PFCLI_INPUT_NON_TEXT_H

#include "base/buffer.h"

struct non_text {
    const char *name;
    const char *remedy;
    bool remedy_decompresses; /* it also serves for such a file inside compression */
};

/* All zero is the start of an input. */
struct non_text_watch {
    bool is_over;
    struct buffer head;
    size_t line_start; /* of the first line that is not empty */
    size_t line_end;   /* of as much of that line as has come */
};

/* Takes the input's next bytes. Returns what the input is, or NULL while it may be text. */
const struct non_text *non_text_watch(struct non_text_watch *watch, struct text bytes,
                                      bool are_last);

void non_text_watch_free(struct non_text_watch *watch);

#endif
