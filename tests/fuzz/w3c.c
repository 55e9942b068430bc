/* The W3C extended log extractor. */
#include <config.h>

#include "reading.h"

static const struct record_request requests[] = {
    {&format_w3c, .fields = "ip"},
    {&format_w3c, .fields = "a,url", .by = "day"},
    {&format_w3c, .fields = "path", .by = "time,date,a,c-ip,ip", WHERE("a!=1*")},
    {&format_w3c, .fields = "a", .strict = true},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    format_w3c.fits((struct text){data, size});
    return fuzz_requests(requests, COUNT_OF(requests), (struct text){data, size});
}
