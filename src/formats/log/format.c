/* --log: the common and combined formats of Apache and nginx. */
#include <config.h>

#include "formats/log/plan.h"

#include "base/escape.h"
#include "formats/table.h"

static const char *const names[LOG_FIELD_COUNT] = {
    [LOG_VHOST] = "vhost",         [LOG_IP] = "ip",
    [LOG_USER] = "user",           [LOG_TIME] = "time",
    [LOG_METHOD] = "method",       [LOG_URL] = "url",
    [LOG_PATH] = "path",           [LOG_STATUS] = "status",
    [LOG_REFERER] = "referer",     [LOG_AGENT] = "agent",
    [LOG_FORWARDED] = "forwarded",
};

static bool refuse(const struct field *field, struct error *error)
{
    error_set(error, "%s: an access log has no field '%s'; it has", field->option,
              escape_shown(buffer_text(&field->name)).string);
    for (size_t i = 0; i < LOG_FIELD_COUNT; i++)
        error_set(error, "%s %s,", error->message, names[i]);
    return error_set(error, "%s hour, day, week and month", error->message);
}

static bool prepare(void *state, const struct query *query, struct error *error)
{
    struct log_plan *plan = state;
    for (size_t slot = 0; slot < query->field_count; slot++) {
        size_t field = 0;
        while (field < LOG_FIELD_COUNT &&
               !text_equal_caseless(query_field_name(query, slot), text_of(names[field])))
            field++;
        if (field == LOG_FIELD_COUNT)
            return refuse(&query->fields[slot], error);
        plan->used |= 1U << field;
        plan->slots[field] = (uint8_t)slot;
    }
    return true;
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
    .plan.size = sizeof(struct log_plan),
    .prepare = prepare,
    .scan = scan,
};
