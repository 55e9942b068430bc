#include <config.h>

#include "input/decoders/decoder.h"

#include <lzma.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "base/threads.h"

/* liblzma limits all its memory. The next larger window that xz can ask for is 192 MiB. */
#define MEMORY_LIMIT ((UINT64_C(1) << WINDOW_LIMIT_BITS) + (UINT64_C(1) << 20))

struct xz {
    lzma_stream stream;
    size_t threads; /* over 1 only in the decoder that has set are_threads_taken */
    bool has_input_ended;
};

/* Inputs are read side by side already, so only one at a time gets threads and their memory. */
static atomic_bool are_threads_taken;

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

static void allow_threads(void *state, unsigned asked)
{
#ifdef HAVE_LZMA_STREAM_DECODER_MT
    struct xz *xz = state;
    const size_t threads = threads_count(asked, SIZE_MAX);
    if (threads > 1 && !atomic_exchange(&are_threads_taken, true))
        xz->threads = threads;
#else
    (void)state;
    (void)asked;
#endif
}

static void note_input_end(void *state)
{
    ((struct xz *)state)->has_input_ended = true;
}

static lzma_ret start_stream(struct xz *xz)
{
#ifdef HAVE_LZMA_STREAM_DECODER_MT
    /* Each thread holds a whole block. liblzma starts only as many as fit both limits. */
    if (xz->threads > 1)
        return lzma_stream_decoder_mt(&xz->stream,
                                      &(lzma_mt){.flags = LZMA_TELL_UNSUPPORTED_CHECK,
                                                 .threads = (uint32_t)xz->threads,
                                                 .memlimit_threading = memory_limit() / 4,
                                                 .memlimit_stop = MEMORY_LIMIT});
#endif
    return lzma_stream_decoder(&xz->stream, MEMORY_LIMIT, LZMA_TELL_UNSUPPORTED_CHECK);
}

static bool start(void *state, struct error *error)
{
    const lzma_ret result = start_stream(state);
    return result == LZMA_OK || error_set(error, "%s", cause_of(result));
}

static enum step step(void *state, struct text *in, struct file_room *out, struct error *error)
{
    struct xz *xz = state;
    /* Given no input, liblzma would wait for one block's text, and the next could not start. */
    if (xz->threads > 1 && in->size == 0 && !xz->has_input_ended)
        return STEP_GOES_ON;

    lzma_stream *stream = &xz->stream;
    stream->next_in = in->data;
    stream->avail_in = in->size;
    stream->next_out = out->data;
    stream->avail_out = out->size;
    /* LZMA_FINISH waits for the threads, so damage is found before a truncation that follows it. */
    const lzma_ret result = lzma_code(stream, xz->has_input_ended ? LZMA_FINISH : LZMA_RUN);
    decoder_advance(in, stream->avail_in, out, stream->avail_out);

    if (result == LZMA_OK || result == LZMA_BUF_ERROR)
        return STEP_GOES_ON;
    return result == LZMA_STREAM_END ? STEP_MEMBER_ENDED : decoder_fail(error, cause_of(result));
}

static void finish(void *state)
{
    struct xz *xz = state;
    lzma_end(&xz->stream);
    if (xz->threads > 1)
        are_threads_taken = false;
}

const struct decoder decoder_xz = {sizeof(struct xz), 4, start, step, finish, allow_threads,
                                   note_input_end};
