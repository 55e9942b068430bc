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

/* Edges alternate between starts and ends, and the last few may lie in the padding. A scan has come
   up to *position, which is moved back to the start of a span that has no end yet. Returns how many
   spans there are. */
static inline size_t spans_from_edges(struct span *spans, const uint32_t *edges, size_t count,
                                      size_t text_size, size_t *position)
{
    _Static_assert(sizeof *spans == 2 * sizeof *edges, "a span is two edges");
    while (count && edges[count - 1] >= text_size)
        count--;
    *position = count % 2 ? edges[count - 1] : min_size(*position, text_size);
    memcpy(spans, edges, count / 2 * sizeof *spans);
    return count / 2;
}

#endif
