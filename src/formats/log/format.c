/* --log: the common and combined formats of Apache and nginx. */
#include <config.h>

#include "formats/log/plan.h"

#include "base/escape.h"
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
    enum log_field field = LOG_VHOST;
    while (field < LOG_FIELD_COUNT && !text_equal_caseless(name, text_of(log_field_names[field])))
        field++;
    return field;
}

static bool refuse(const struct field *field, struct error *error)
{
    error_set(error, "%s: an access log has no field '%s'; it has", field->option,
              escape_shown(buffer_text(&field->name)).string);
    for (size_t i = 0; i < LOG_FIELD_COUNT; i++)
        error_set(error, "%s %s,", error->message, log_field_names[i]);
    return error_set(error, "%s minute, hour, day, week, month and year", error->message);
}

static bool prepare(void *state, const struct query *query, struct error *error)
{
    struct log_plan *plan = state;
    for (size_t slot = 0; slot < query->field_count; slot++) {
        const enum log_field field = log_field_named(query_field_name(query, slot));
        if (field == LOG_FIELD_COUNT)
            return refuse(&query->fields[slot], error);
        plan->used |= 1U << field;
        plan->slots[field] = (uint8_t)slot;
    }
    return true;
}

static bool list_fields(const struct record_request *request, struct buffer *names,
                        struct error *error)
{
    (void)request;
    (void)error;
    for (size_t i = 0; i < LOG_FIELD_COUNT; i++) {
        buffer_append(names, text_of(log_field_names[i]));
        buffer_push(names, '\0');
    }
    return true;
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
    .plan.size = sizeof(struct log_plan),
    .prepare = prepare,
    .list_fields = list_fields,
    .fits = fits,
    .scan = scan,
};
