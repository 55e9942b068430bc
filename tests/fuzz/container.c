/* The envelope of Docker and CRI, and the joining of parts across blocks. */
#include <config.h>

#include "reading.h"

static const struct record_request requests[] = {
    {&format_delimited, .envelope = &format_container},
    {&format_delimited, .envelope = &format_container, .fields = "2",
     .by = "container.stream,container.time"},
    {&format_log, .envelope = &format_container, .fields = "ip,agent",
     WHERE("container.stream=stdout")},
    {&format_logfmt, .envelope = &format_container, .fields = "a", .by = "day"},
    {&format_json, .envelope = &format_container, .fields = "a", .strict = true},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    format_container.fits((struct text){data, size});
    return fuzz_requests(requests, COUNT_OF(requests), (struct text){data, size});
}
