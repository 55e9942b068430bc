/* The envelope of Docker and CRI, and the joining of parts across blocks. */
#include <config.h>

#include "reading.h"

#define IN_CONTAINER .envelope = &format_container

static const struct record_request requests[] = {
    {&format_delimited, IN_CONTAINER},
    {&format_delimited, IN_CONTAINER, .fields = "2", .by = "container.stream,container.time"},
    {&format_log, IN_CONTAINER, .fields = "ip,agent", WHERE("container.stream=stdout")},
    {&format_logfmt, IN_CONTAINER, .fields = "a", .by = "day"},
    {&format_json, IN_CONTAINER, .fields = "a", .strict = true},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    format_container.fits((struct text){data, size});
    return fuzz_requests(requests, COUNT_OF(requests), (struct text){data, size});
}
