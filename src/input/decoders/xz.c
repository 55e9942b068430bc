#include <config.h>

#include "input/decoders/decoder.h"

#include <lzma.h>

#include "base/memory.h"

/* liblzma limits all its memory. The next larger window that xz can ask for is 192 MiB. */
#define MEMORY_LIMIT ((UINT64_C(1) << WINDOW_LIMIT_BITS) + (UINT64_C(1) << 20))

static const char *cause_of(lzma_ret result)
{
    if (result == LZMA_MEM_ERROR)
        memory_exhausted();
    if (result == LZMA_MEMLIMIT_ERROR)
        return WINDOW_TOO_LARGE;
    if (result == LZMA_OPTIONS_ERROR || result == LZMA_UNSUPPORTED_CHECK)
        return "it uses a filter or checksum that this liblzma lacks";
    return BAD_DATA ", or " BAD_CHECKSUM;
}

static bool start(void *state, struct error *error)
{
    const lzma_ret result = lzma_stream_decoder(state, MEMORY_LIMIT, LZMA_TELL_UNSUPPORTED_CHECK);
    return result == LZMA_OK || error_set(error, "%s", cause_of(result));
}

static enum step step(void *state, struct text *in, struct room *out, struct error *error)
{
    lzma_stream *stream = state;
    stream->next_in = in->data;
    stream->avail_in = in->size;
    stream->next_out = out->data;
    stream->avail_out = out->size;
    const lzma_ret result = lzma_code(stream, LZMA_RUN);
    step_advance(in, stream->avail_in, out, stream->avail_out);

    if (result == LZMA_OK || result == LZMA_BUF_ERROR)
        return STEP_GOES_ON;
    return result == LZMA_STREAM_END ? STEP_MEMBER_ENDED : step_fail(error, cause_of(result));
}

static void finish(void *state)
{
    lzma_end(state);
}

const struct decoder decoder_xz = {sizeof(lzma_stream), 4, start, step, finish};
