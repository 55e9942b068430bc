/* Skips an input's first lines, which may arrive in any number of pieces. */
#ifndef PFCLI_INPUT_LINE_SKIPPER_H
#define PFCLI_INPUT_LINE_SKIPPER_H

#include "lines/rules.h"

/* Set the first member and zero the rest. */
struct line_skipper {
    size_t lines_left;
    bool after_return; /* the last byte skipped was a CR, so an LF goes with it */
};

bool line_skipper_is_done(const struct line_skipper *skipper);

/* Takes the input's next bytes, and returns how many of them belong to the lines to skip. */
size_t line_skipper_take(struct line_skipper *skipper, enum line_rule rule, struct text text);

#endif
