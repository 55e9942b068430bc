/* The access log scanner. */
#include <config.h>

#include "reading.h"

static const struct record_request requests[] = {
    {RECORD_LOG, .fields = "ip"},
    {RECORD_LOG, .fields = "ip,agent", .by = "day"},
    {RECORD_LOG, .fields = "vhost,user,method,url,path,status,referer,agent,time"},
    {RECORD_LOG, .fields = "forwarded", .by = "vhost,user,week"},
    {RECORD_LOG, .by = "path", WHERE("status=2*|-")},
    {RECORD_LOG, .fields = "referer", .by = "method", .strict = true},
    {RECORD_LOG, LINES_RAW, .fields = "url", WHERE("agent!=*bot*")},
    {RECORD_LOG, LINES_ZERO, .fields = "time:hour", .by = "ip,forwarded"},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_requests(requests, COUNT_OF(requests), (struct text){data, size});
}
