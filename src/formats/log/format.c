/* --log: the common and combined formats of Apache and nginx. */
#include <config.h>

#include "formats/log_fields.h"

#include "formats/kernels.h"
#include "formats/table.h"

static const char *const names[LOG_FIELD_COUNT] = {
    [LOG_VHOST] = "vhost",         [LOG_IP] = "ip",
    [LOG_USER] = "user",           [LOG_TIME] = "time",
    [LOG_METHOD] = "method",       [LOG_URL] = "url",
    [LOG_PATH] = "path",           [LOG_STATUS] = "status",
    [LOG_REFERER] = "referer",     [LOG_AGENT] = "agent",
    [LOG_FORWARDED] = "forwarded",
};

static bool fits(struct text line)
{
    struct arena padded = {0};
    const bool is_log = line.size && log_fits(arena_copy(&padded, line));
    arena_free(&padded);
    return is_log;
}

const struct format format_log = {
    .option = "log",
    .help = "read Apache or nginx access logs",
    .default_fields = "ip",
    .time_field = "time",
    .filler = "\r",
    .field_names = names,
    .field_name_count = LOG_FIELD_COUNT,
    .noun = "an access log",
    .more_fields = "minute, hour, day, week, month and year",
    .plan.size = sizeof(struct fixed_plan),
    .prepare = format_prepare_fixed,
    .list_fields = format_list_fixed,
    .fits = fits,
    .scan = log_scan,
};
