/* Fields between blanks or delimiters. */
#include <config.h>

#include "reading.h"

static const struct record_request requests[] = {
    {&format_delimited, .fields = "1"},
    {&format_delimited, .fields = "3,1", .by = "2"},
    {&format_delimited, .fields = "2-", WHERE("1!=*a?c*|[x-z]")},
    {&format_delimited, .fields = "70", .strict = true},
    {&format_delimited, .fields = "2", .by = "1:day", .delimiter = ","},
    {&format_delimited, .fields = "2-,1", .delimiter = " "},
    {&format_delimited, .by = "2", .delimiter = "\\t", WHERE("1=*")},
    {&format_delimited, .line_rule = LINES_ZERO, .fields = "1,2", .by = "3"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_requests(requests, COUNT_OF(requests), (struct text){data, size});
}
