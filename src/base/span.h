/* Parts of padded text. */
#ifndef PFCLI_BASE_SPAN_H
#define PFCLI_BASE_SPAN_H

#include "base/text.h"

enum {
    /* Text given to a kernel is followed by this many readable bytes of any value. Registers and
       encoded sketches need none. */
    TEXT_PADDING = 128,

    /* Kernels take and give at most this many spans or hashes at once. Arrays of them have
       BATCH_ROOM items, so that whole vectors can be stored without a check. */
    BATCH_MAX = 1024,
    BATCH_ROOM = BATCH_MAX + 64,
};

/* Offsets into some text. */
struct span {
    uint32_t start;
    uint32_t end;
};

static inline struct text span_text(const uint8_t *text, struct span span)
{
    return (struct text){text + span.start, span.end - span.start};
}

static inline struct span span_trim(const uint8_t *text, struct span span)
{
    if (span.start < span.end && text[span.start] > ' ' && text[span.end - 1] > ' ')
        return span;
    while (span.start < span.end && is_blank(text[span.start]))
        span.start++;
    while (span.start < span.end && is_blank(text[span.end - 1]))
        span.end--;
    return span;
}

#endif
