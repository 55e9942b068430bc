/* gzip through zlib. */
#include <config.h>

#include "input/decoders/decoder.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"

enum {
    EXPECT_GZIP = 16
};

static bool start(void *state, struct error *error)
{
    z_stream *stream = state;
    const int result =
        stream->state ? inflateReset(stream) : inflateInit2(stream, MAX_WBITS + EXPECT_GZIP);
    return result == Z_OK || error_set(error, "%s", zError(result));
}

static enum step step(void *state, struct text *in, struct file_room *out, struct error *error)
{
    z_stream *stream = state;
    stream->next_in = in->data;
    stream->avail_in = (uInt)in->size;
    stream->next_out = out->data;
    stream->avail_out = (uInt)out->size;
    const int result = inflate(stream, Z_NO_FLUSH);
    decoder_advance(in, stream->avail_in, out, stream->avail_out);

    if (result == Z_MEM_ERROR)
        memory_exhausted();
    if (result == Z_OK || result == Z_BUF_ERROR)
        return STEP_GOES_ON;
    if (result == Z_STREAM_END)
        return STEP_MEMBER_ENDED;
    error_set(error, BAD_DATA ", or " BAD_CHECKSUM " (%s)",
              stream->msg ? stream->msg : zError(result));
    return STEP_FAILED;
}

static void finish(void *state)
{
    inflateEnd(state);
}

const struct decoder decoder_gzip = {sizeof(z_stream), 1, start, step, .finish = finish};
