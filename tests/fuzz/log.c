/* The access log extractor. */
#include <config.h>

#include "reading.h"

static const struct record_request requests[] = {
    {&format_log, .fields = "ip"},
    {&format_log, .fields = "ip,agent", .by = "day"},
    {&format_log, .fields = "vhost,user,method,url,path,status,referer,agent,time"},
    {&format_log, .fields = "forwarded", .by = "vhost,user,week"},
    {&format_log, .by = "path", WHERE("status=2*|-")},
    {&format_log, .fields = "referer", .by = "method", .strict = true},
    {&format_log, .line_rule = LINES_RAW, .fields = "url", WHERE("agent!=*bot*")},
    {&format_log, .line_rule = LINES_ZERO, .fields = "time:hour", .by = "ip,forwarded"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_requests(requests, COUNT_OF(requests), (struct text){data, size});
}
