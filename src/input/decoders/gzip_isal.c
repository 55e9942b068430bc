/* gzip through ISA-L. */
#include <config.h>

#include "input/decoders/decoder.h"

#include <isa-l/igzip_lib.h>

enum {
    FLAGS_OFFSET = 3,
    RESERVED_FLAGS = 0xe0,
};

/* ISAL_GZIP would read the header too, but ISA-L 2.30 then forgets what it has seen of a header
   that spans two buffers. */
struct gzip {
    struct inflate_state inflater;
    struct isal_gzip_header header;
    bool at_start;
    bool in_header;
};

static bool start(void *state, struct error *error)
{
    (void)error;
    struct gzip *gzip = state;
    isal_inflate_init(&gzip->inflater);
    isal_gzip_header_init(&gzip->header);
    gzip->inflater.crc_flag = ISAL_GZIP_NO_HDR_VER;
    gzip->at_start = gzip->in_header = true;
    return true;
}

static enum step step(void *state, struct text *in, struct file_room *out, struct error *error)
{
    struct gzip *gzip = state;
    /* RFC 1952 demands this check, and ISA-L leaves it out. */
    if (gzip->at_start && in->size > FLAGS_OFFSET && in->data[FLAGS_OFFSET] & RESERVED_FLAGS)
        return decoder_fail(error, BAD_DATA " (unknown header flags set)");
    gzip->at_start = false;

    struct inflate_state *inflater = &gzip->inflater;
    inflater->next_in = (uint8_t *)in->data;
    inflater->avail_in = (uint32_t)in->size;
    inflater->next_out = out->data;
    inflater->avail_out = (uint32_t)out->size;

    int result = ISAL_DECOMP_OK;
    if (gzip->in_header)
        result = isal_read_gzip_header(inflater, &gzip->header);
    gzip->in_header = result != ISAL_DECOMP_OK;
    if (!gzip->in_header)
        result = isal_inflate(inflater);

    /* After a failure, avail_in may have wrapped around. */
    if (result != ISAL_DECOMP_OK && result != ISAL_END_INPUT)
        return decoder_fail(error, result == ISAL_INCORRECT_CHECKSUM ? BAD_CHECKSUM : BAD_DATA);
    decoder_advance(in, inflater->avail_in, out, inflater->avail_out);
    return inflater->block_state == ISAL_BLOCK_FINISH ? STEP_MEMBER_ENDED : STEP_GOES_ON;
}

static void finish(void *state)
{
    (void)state;
}

const struct decoder decoder_gzip = {sizeof(struct gzip), 1, start, step, .finish = finish};
