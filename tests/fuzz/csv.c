/* The CSV extractor, with the search for its header and for the ends of its rows. */
#include <config.h>

#include "reading.h"

static const struct record_request requests[] = {
    {&format_csv, .fields = "a"},
    {&format_csv, .fields = "b,a", .by = "c"},
    {&format_csv, .fields = "a", .by = "b:month", .strict = true},
    {&format_csv, .fields = "b", .delimiter = " ", WHERE("a!=*\"*")},
    {&format_csv, .fields = "a,b,c:day"},
    {&format_csv, .fields = "1", .no_header = true},
    {&format_csv, .fields = "2,1", .by = "3", .delimiter = ",", .no_header = true},
    {&format_csv, .fields = "2", .delimiter = "\\t", .no_header = true},
    {&format_csv, .fields = "a\"b"},
    {&format_csv, .finds_fields = true},
    {&format_csv, .finds_fields = true, .no_header = true, WHERE("2!=a")},
    {&format_tsv, .fields = "b,a"},
    {&format_tsv, .finds_fields = true},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_requests(requests, COUNT_OF(requests), (struct text){data, size});
}
