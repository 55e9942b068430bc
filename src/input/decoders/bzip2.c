#include <config.h>

#include "input/decoders/decoder.h"

#include <bzlib.h>

#include "base/memory.h"

static void finish(void *state)
{
    bz_stream *stream = state;
    if (stream->state)
        BZ2_bzDecompressEnd(stream);
}

static bool start(void *state, struct error *error)
{
    finish(state);
    const int result = BZ2_bzDecompressInit(state, 0, 0);
    if (result == BZ_MEM_ERROR)
        memory_exhausted();
    return result == BZ_OK || error_set(error, "libbz2 does not start (error %d)", result);
}

static enum step step(void *state, struct text *in, struct file_room *out, struct error *error)
{
    bz_stream *stream = state;
    stream->next_in = (char *)in->data;
    stream->avail_in = (unsigned)in->size;
    stream->next_out = (char *)out->data;
    stream->avail_out = (unsigned)out->size;
    const int result = BZ2_bzDecompress(stream);
    decoder_advance(in, stream->avail_in, out, stream->avail_out);

    if (result == BZ_MEM_ERROR)
        memory_exhausted();
    if (result == BZ_OK)
        return STEP_GOES_ON;
    return result == BZ_STREAM_END ? STEP_MEMBER_ENDED
                                   : decoder_fail(error, BAD_DATA ", or " BAD_CHECKSUM);
}

const struct decoder decoder_bzip2 = {sizeof(bz_stream), 0, start, step, .finish = finish};
