/* Formats for --log-format, and lines that are split by them. The first line is the format. */
#include <config.h>

#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text lines = {data, size};
    struct text spelling;
    text_split(&lines, '\n', &spelling);
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        if (formats[i]->fits)
            formats[i]->fits(spelling);

    struct buffer format = {0};
    struct buffer names = {0};
    struct error error;
    buffer_append(&format, spelling);
    struct record_request request = {&format_log_format, .format_argument = buffer_string(&format)};
    if (format_log_format.list_fields(&request, &names, &error) && names.size) {
        for (size_t i = 0; i + 1 < names.size; i++)
            names.data[i] = names.data[i] ? names.data[i] : ',';
        request.fields = buffer_string(&names);
        struct query query;
        if (query_compile(&query, &request, &error))
            read_every_way(&query, lines, (uint8_t)size);
        query_free(&query);
    }
    buffer_free(&names);
    buffer_free(&format);
    return 0;
}
