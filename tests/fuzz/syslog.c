/* The system log extractor. */
#include <config.h>

#include "reading.h"

static const struct record_request requests[] = {
    {&format_syslog, .fields = "host"},
    {&format_syslog, .fields = "time,host,program,pid,message"},
    {&format_syslog, .fields = "message", .by = "pid", WHERE("program=ssh*")},
    {&format_syslog, .fields = "pid", .strict = true},
    {&format_syslog, .line_rule = LINES_RAW, .fields = "message", .by = "host"},
    {&format_syslog, .line_rule = LINES_ZERO, .fields = "program,message"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    format_syslog.fits((struct text){data, size});
    return fuzz_requests(requests, COUNT_OF(requests), (struct text){data, size});
}
