/* Spans from the places where they start and end, as a scan over blocks finds them. */
#ifndef PFCLI_LINES_SPANS_FROM_EDGES_H
#define PFCLI_LINES_SPANS_FROM_EDGES_H

#include "base/span.h"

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
