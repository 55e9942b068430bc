/* --log: the common and combined formats of Apache and nginx. */
#include <config.h>

#include "formats/log/plan.h"

#include "formats/table.h"

const char *const log_field_names[LOG_FIELD_COUNT] = {
    [LOG_VHOST] = "vhost",         [LOG_IP] = "ip",
    [LOG_USER] = "user",           [LOG_TIME] = "time",
    [LOG_METHOD] = "method",       [LOG_URL] = "url",
    [LOG_PATH] = "path",           [LOG_STATUS] = "status",
    [LOG_REFERER] = "referer",     [LOG_AGENT] = "agent",
    [LOG_FORWARDED] = "forwarded",
};

enum log_field log_field_named(struct text name)
{
    return (enum log_field)format_find_field(&format_log, name);
}

static bool fits(struct text line)
{
    struct arena padded = {0};
    const bool is_log = line.size && KERNEL(log_fits)(arena_copy(&padded, line));
    arena_free(&padded);
    return is_log;
}

static bool scan(struct records *records)
{
    return KERNEL(log_scan)(records);
}

const struct format format_log = {
    .option = "log",
    .help = "read Apache or nginx access logs",
    .default_fields = "ip",
    .time_field = "time",
    .filler = "\r",
    .field_names = log_field_names,
    .field_name_count = LOG_FIELD_COUNT,
    .noun = "an access log",
    .more_fields = "minute, hour, day, week, month and year",
    .plan.size = sizeof(struct fixed_plan),
    .prepare = format_prepare_fixed,
    .list_fields = format_list_fixed,
    .fits = fits,
    .scan = scan,
};
