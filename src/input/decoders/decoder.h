/* What each decoding library is wrapped to look like. A decoder handles one member (a frame or a
   stream, in other formats' words) at a time; unwrap.c handles what lies between them. */
#ifndef PFCLI_INPUT_DECODERS_DECODER_H
#define PFCLI_INPUT_DECODERS_DECODER_H

#include "input/file.h"

enum {
    WINDOW_LIMIT_BITS = 27
};

#define WINDOW_TOO_LARGE "it asks for a window over 128 MiB; decompress it into a pipe"
#define BAD_CHECKSUM "its checksum is wrong"
#define BAD_DATA "it is damaged"

enum step {
    STEP_GOES_ON,
    STEP_MAY_END, /* the input may end here, or go on with no new header */
    STEP_MEMBER_ENDED,
    STEP_FAILED,
};

struct decoder {
    size_t state_size; /* the state is zeroed before the first start() */
    size_t padding;    /* if not 0, zeros may follow a member in multiples of this */

    /* Prepares for a member. The next step has its first MAGIC_MAX bytes, if it has as many. */
    bool (*start)(void *state, struct error *error);

    /* Decodes what it can, and moves `in` and `out` on. Each is under 4 GiB. */
    enum step (*step)(void *state, struct text *in, struct file_room *out, struct error *error);

    void (*finish)(void *state);

    /* Both NULL unless the decoder can use threads. The first comes before start(), with -j or 0.
       The second comes before each step that has all the rest of the input. Until then, a step
       may ask for more input while it still holds output. */
    void (*allow_threads)(void *state, unsigned threads);
    void (*note_input_end)(void *state);
};

static inline enum step decoder_fail(struct error *error, const char *cause)
{
    error_set(error, "%s", cause);
    return STEP_FAILED;
}

/* Moves `in` and `out` on, given what a library left of them. */
static inline void decoder_advance(struct text *in, size_t in_left, struct file_room *out,
                                   size_t out_left)
{
    *in = text_after(*in, in->size - in_left);
    file_room_use(out, out->size - out_left);
}

extern const struct decoder decoder_bzip2;
extern const struct decoder decoder_gzip;
extern const struct decoder decoder_utf16;
extern const struct decoder decoder_xz;
extern const struct decoder decoder_zstd;

#endif
