/* The extractor of key=value pairs. */
#include <config.h>

#include "reading.h"

static const struct record_request requests[] = {
    {&format_logfmt, .fields = "a"},
    {&format_logfmt, .fields = "a,msg", .by = "SRC"},
    {&format_logfmt, .fields = "msg", WHERE("a!=1*")},
    {&format_logfmt, .fields = "SRC", .strict = true},
    {&format_logfmt, .line_rule = LINES_RAW, .fields = "msg", .by = "a"},
    {&format_logfmt, .line_rule = LINES_ZERO, .fields = "a,msg"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    format_logfmt.fits((struct text){data, size});
    return fuzz_requests(requests, COUNT_OF(requests), (struct text){data, size});
}
