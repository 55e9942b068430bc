/* The JSON Lines scanner. */
#include <config.h>

#include "reading.h"

static const struct record_request requests[] = {
    {RECORD_JSON, .fields = "a"},
    {RECORD_JSON, .fields = "b.c,a", .by = "b.d.e"},
    {RECORD_JSON, .fields = "a", .by = "t:hour", .strict = true},
    {RECORD_JSON, .fields = "a.a.a", .by = "a,a.a,b,c,d,e"},
    {RECORD_JSON, .fields = "a..b", .by = ".,\\\\,\""},
    {RECORD_JSON, .fields = "\xc3\xa9", WHERE("a=*x*")},
    {RECORD_JSON, LINES_RAW, .fields = "a", .by = "b.c"},
    {RECORD_JSON, LINES_ZERO, .fields = "b.c", .by = "a"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_requests(requests, COUNT_OF(requests), (struct text){data, size});
}
