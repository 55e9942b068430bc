/* UTF-16 to UTF-8. iconv takes the byte order from the mark. */
#include <config.h>

#include "input/decoders/decoder.h"

#include <errno.h>
#include <iconv.h>

struct utf16 {
    iconv_t converter;
    bool is_open;
};

static bool start(void *state, struct error *error)
{
    struct utf16 *utf16 = state;
    utf16->converter = iconv_open("UTF-8", "UTF-16");
    utf16->is_open = (intptr_t)utf16->converter != -1;
    return utf16->is_open || error_set(error, "iconv cannot convert it: %s", strerror(errno));
}

static enum step step(void *state, struct text *in, struct file_room *out, struct error *error)
{
    const struct utf16 *utf16 = state;
    char *source = (char *)in->data;
    char *target = (char *)out->data;
    size_t in_left = in->size;
    size_t out_left = out->size;
    const bool is_broken =
        iconv(utf16->converter, &source, &in_left, &target, &out_left) == (size_t)-1 &&
        errno == EILSEQ;
    /* --every still saves the text before the fault. */
    decoder_advance(in, in_left, out, out_left);
    if (is_broken)
        return decoder_fail(error, "it has half of a surrogate pair");
    return in_left ? STEP_GOES_ON : STEP_MAY_END;
}

static void finish(void *state)
{
    const struct utf16 *utf16 = state;
    if (utf16->is_open)
        iconv_close(utf16->converter);
}

const struct decoder decoder_utf16 = {sizeof(struct utf16), 0, start, step, .finish = finish};
