/* Finding the lines in padded text. */
#ifndef PFCLI_LINES_SPLIT_H
#define PFCLI_LINES_SPLIT_H

#include "lines/rules.h"
#include "simd/dispatch.h"

/* A position in text that ends with a line end. */
struct line_cursor {
    struct text text;
    enum line_rule rule;
    bool trim;       /* LINES_TEXT: drop the blanks around each line */
    size_t position; /* at the start of a line; text.size when all is read */

    /* What earlier batches have shown. Both start as zero, and affect only speed. */
    bool is_irregular; /* the line ends are not all of one kind */
    size_t usual_ends; /* in a block, at most */
};

/* Finds the next batch of lines and returns how many; that can be 0 before the end. */
size_t split_lines(struct line_cursor *cursor, struct span lines[BATCH_ROOM]);
KERNEL_VARIANTS(split_lines);

/* Counts line ends as LINES_TEXT has them. */
size_t count_lines(struct text text);
KERNEL_VARIANTS(count_lines);

#endif
