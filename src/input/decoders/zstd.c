#include <config.h>

#include "input/decoders/decoder.h"

#include <zstd.h>
#include <zstd_errors.h>

#include "base/memory.h"

static bool start(void *state, struct error *error)
{
    ZSTD_DCtx **context = state;
    if (*context)
        return true;
    *context = ZSTD_createDCtx();
    if (!*context)
        memory_exhausted();
    const size_t result = ZSTD_DCtx_setParameter(*context, ZSTD_d_windowLogMax, WINDOW_LIMIT_BITS);
    return !ZSTD_isError(result) || error_set(error, "%s", ZSTD_getErrorName(result));
}

static enum step step(void *state, struct text *in, struct file_room *out, struct error *error)
{
    ZSTD_inBuffer source = {in->data, in->size, 0};
    ZSTD_outBuffer target = {out->data, out->size, 0};
    const size_t result = ZSTD_decompressStream(*(ZSTD_DCtx **)state, &target, &source);
    decoder_advance(in, source.size - source.pos, out, target.size - target.pos);

    switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_no_error:
        return result == 0 ? STEP_MEMBER_ENDED : STEP_GOES_ON;
    case ZSTD_error_memory_allocation:
        memory_exhausted();
    case ZSTD_error_frameParameter_windowTooLarge:
        return decoder_fail(error, WINDOW_TOO_LARGE);
    case ZSTD_error_checksum_wrong:
        return decoder_fail(error, BAD_CHECKSUM);
    case ZSTD_error_dictionary_wrong:
        return decoder_fail(error, "it needs a dictionary; decompress it into a pipe");
    default:
        error_set(error, BAD_DATA " (%s)", ZSTD_getErrorName(result));
        return STEP_FAILED;
    }
}

static void finish(void *state)
{
    ZSTD_freeDCtx(*(ZSTD_DCtx **)state);
}

const struct decoder decoder_zstd = {sizeof(ZSTD_DCtx *), 0, start, step, .finish = finish};
