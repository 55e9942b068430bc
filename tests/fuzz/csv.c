/* The CSV scanner, with the search for its header and for the ends of its rows. */
#include <config.h>

#include "reading.h"

static const struct record_request requests[] = {
    {RECORD_CSV, .fields = "a"},
    {RECORD_CSV, .fields = "b,a", .by = "c"},
    {RECORD_CSV, .fields = "a", .by = "b:month", .strict = true},
    {RECORD_CSV, .fields = "b", .delimiter = " ", WHERE("a!=*\"*")},
    {RECORD_CSV, .fields = "1", .no_header = true},
    {RECORD_CSV, .fields = "2,1", .by = "3", .delimiter = ",", .no_header = true},
    {RECORD_CSV, .fields = "2", .delimiter = "\\t", .no_header = true},
    {RECORD_CSV, .fields = "a\"b"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_requests(requests, COUNT_OF(requests), (struct text){data, size});
}
