/* The JSON extractor, for lines and documents. */
#include <config.h>

#include "reading.h"

static const struct record_request requests[] = {
    {&format_json, .fields = "a"},
    {&format_json, .fields = "b.c,a", .by = "b.d.e"},
    {&format_json, .fields = "a", .by = "t:hour", .strict = true},
    {&format_json, .fields = "a.a.a", .by = "a,a.a,b,c,d,e"},
    {&format_json, .fields = "a..b", .by = ".,\\\\,\""},
    {&format_json, .fields = "\xc3\xa9", WHERE("a=*x*")},
    {&format_json, .line_rule = LINES_RAW, .fields = "a", .by = "b.c"},
    {&format_json, .line_rule = LINES_ZERO, .fields = "b.c", .by = "a"},
    {&format_json, .fields = "a.0", .by = "b.1.c,a.1.0"},
    {&format_json, .fields = "b.0.c"},
    {&format_json, .finds_fields = true},
    {&format_json, .finds_fields = true, WHERE("a!=1")},
    {&format_json, .fields = "a.*"},
    {&format_json, .fields = "a.*.b.*,a.*.c", .by = "b,a.*.0,\\*"},
    {&format_json, .fields = "b.0.*.*", .by = "b", .strict = true},
    {&format_json, .finds_fields = true, WHERE("a.*.b.*!=1")},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_requests(requests, COUNT_OF(requests), (struct text){data, size});
}
