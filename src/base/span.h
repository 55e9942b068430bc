/* Parts of padded text. */
#ifndef PFCLI_BASE_SPAN_H
#define PFCLI_BASE_SPAN_H

#include "base/endian.h"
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

/* Compares padded texts, which are too short to pay for a call to memcmp(). */
static inline __attribute__((always_inline)) bool padded_starts_with(const uint8_t *at,
                                                                     struct text start)
{
    enum {
        WORD = sizeof(uint64_t)
    };
    if (start.size < WORD)
        return ((load_le64(at) ^ load_le64(start.data)) & ((UINT64_C(1) << 8 * start.size) - 1)) ==
               0;
    const size_t last = start.size - WORD;
    uint64_t unlike = (load_le64(at) ^ load_le64(start.data)) |
                      (load_le64(at + last) ^ load_le64(start.data + last));
    for (size_t done = WORD; done < last; done += WORD)
        unlike |= load_le64(at + done) ^ load_le64(start.data + done);
    return unlike == 0;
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
