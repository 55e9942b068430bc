/* --log-format: access logs in the format that a server's configuration gives. */
#include <config.h>

#include "formats/log_format/plan.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "calendar/time_format.h"
#include "formats/kernels.h"
#include "formats/log_fields.h"
#include "formats/table.h"

/* Where the fields of --log come from. The first variable that the format has counts. */
static const struct {
    const char *variable;
    enum log_field field;
    enum source_part part;
} candidates[] = {
    {"host", LOG_VHOST, PART_WHOLE},
    {"server_name", LOG_VHOST, PART_WHOLE},
    {"http_host", LOG_VHOST, PART_WHOLE},
    {"request", LOG_VHOST, PART_REQUEST_HOST},
    {"domain_name", LOG_VHOST, PART_WHOLE},
    {"remote_addr", LOG_IP, PART_ADDRESS},
    {"remote_host", LOG_IP, PART_ADDRESS},
    {"proxy_protocol_addr", LOG_IP, PART_ADDRESS},
    {"http_cf_connecting_ip", LOG_IP, PART_ADDRESS},
    {"http_x_real_ip", LOG_IP, PART_ADDRESS},
    {"http_x_forwarded_for", LOG_IP, PART_ADDRESS},
    {"realip_remote_addr", LOG_IP, PART_ADDRESS},
    {"remote_user", LOG_USER, PART_WHOLE},
    {"time_local", LOG_TIME, PART_WHOLE},
    {"time_iso8601", LOG_TIME, PART_WHOLE},
    {"time_custom", LOG_TIME, PART_WHOLE},
    {"request_date", LOG_TIME, PART_WHOLE},
    {"msec", LOG_TIME, PART_WHOLE},
    {"request", LOG_METHOD, PART_REQUEST_METHOD},
    {"request_method", LOG_METHOD, PART_WHOLE},
    {"request", LOG_URL, PART_REQUEST_URL},
    {"request_uri", LOG_URL, PART_WHOLE},
    {"uri_with_args", LOG_URL, PART_WHOLE},
    {"request", LOG_PATH, PART_REQUEST_PATH},
    {"request_uri", LOG_PATH, PART_PATH},
    {"uri", LOG_PATH, PART_WHOLE},
    {"uri_with_args", LOG_PATH, PART_PATH},
    {"status", LOG_STATUS, PART_WHOLE},
    {"original_status", LOG_STATUS, PART_WHOLE},
    {"http_referer", LOG_REFERER, PART_WHOLE},
    {"http_user_agent", LOG_AGENT, PART_WHOLE},
    {"http_x_forwarded_for", LOG_FORWARDED, PART_ADDRESS},
    {"proxy_add_x_forwarded_for", LOG_FORWARDED, PART_ADDRESS},
};

/* Returns the number of variables if there is no such one. */
static size_t find_variable(const struct layout *layout, struct text name)
{
    size_t index = 0;
    while (index < layout->count &&
           !text_equal_caseless(buffer_text(&layout->variables[index].name), name))
        index++;
    return index;
}

static bool port_follows(const struct layout *layout, size_t index)
{
    const struct variable *variable = &layout->variables[index];
    return index + 1 < layout->count && variable_is(variable + 1, "server_port") &&
           text_equal(buffer_text(&variable->separator), text_of(":"));
}

static struct source source_at(const struct layout *layout, size_t index, enum source_part part)
{
    return index < layout->count && layout->variables[index].time_format.size
               ? (struct source){layout->last_time_piece, PART_TIME}
               : (struct source){index, part};
}

static struct source find_source(const struct layout *layout, struct text name)
{
    const size_t field = format_find_field(&format_log, name);
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (candidates[i].field != field || (candidates[i].part == PART_REQUEST_HOST &&
                                             (!layout->has_absolute_urls || layout->has_prefix)))
            continue;
        const size_t index = find_variable(layout, text_of(candidates[i].variable));
        if (index < layout->count)
            return source_at(layout, index,
                             field == LOG_VHOST && port_follows(layout, index)
                                 ? PART_WITH_PORT
                                 : candidates[i].part);
    }
    return source_at(layout, find_variable(layout, name), PART_WHOLE);
}

/* Lists the name if its value comes from that variable. */
static bool list_if_from(const struct layout *layout, size_t index, struct text name,
                         struct buffer *names)
{
    if (find_source(layout, name).variable != index)
        return false;
    buffer_append(names, name);
    buffer_push(names, '\0');
    return true;
}

/* A variable's own name always works, but is listed only if it has none of --log's. */
static void list_names(const struct layout *layout, struct buffer *names)
{
    for (size_t i = 0; i < layout->count; i++) {
        bool is_listed = false;
        for (size_t field = 0; field < LOG_FIELD_COUNT; field++)
            is_listed |= list_if_from(layout, i, text_of(format_log.field_names[field]), names);
        if (!is_listed)
            list_if_from(layout, i, buffer_text(&layout->variables[i].name), names);
    }
}

static bool refuse(const struct layout *layout, const struct field *field, struct error *error)
{
    struct buffer names = {0};
    list_names(layout, &names);
    error_set(error, "%s: this log format has no field '%s'; it has", field->option,
              escape_shown(buffer_text(&field->name)).string);
    struct text name;
    for (struct text rest = buffer_text(&names); text_split(&rest, '\0', &name);)
        error_set(error, "%s %s%s", error->message, escape_shown(name).string,
                  rest.size ? "," : "");
    buffer_free(&names);
    return false;
}

static bool compile(struct layout *layout, const struct record_request *request,
                    struct error *error)
{
    return layout_compile(layout, request->format_argument, error) ||
           error_set(error, "--log-format: %s", error->message);
}

static bool prepare(void *state, const struct query *query, struct error *error)
{
    struct log_format_plan *plan = state;
    const struct layout *layout = &plan->layout;
    if (!compile(&plan->layout, &query->request, error))
        return false;
    plan->needed = layout->required ? layout->required : layout->count;
    plan->sources = memory_zeroed(query->field_count, sizeof *plan->sources);
    for (size_t i = 0; i < query->field_count; i++) {
        plan->sources[i] = find_source(layout, query_field_name(query, i));
        if (plan->sources[i].variable == layout->count)
            return refuse(layout, &query->fields[i], error);
        if (plan->sources[i].variable >= plan->needed)
            plan->needed = plan->sources[i].variable + 1;
    }
    return true;
}

static void release(void *state)
{
    struct log_format_plan *plan = state;
    layout_free(&plan->layout);
    free(plan->sources);
}

static bool list_fields(const struct record_request *request, struct buffer *names,
                        struct error *error)
{
    struct layout layout;
    const bool valid = compile(&layout, request, error);
    if (valid)
        list_names(&layout, names);
    layout_free(&layout);
    return valid;
}

/* Apache's %{format}t says how a time is spelled. --time-format takes its place only if that format
   is not enough to read a time. */
static void describe_time(const void *state, size_t field, struct time_settings *settings)
{
    const struct log_format_plan *plan = state;
    const char *format = (const char *)plan->layout.time_format.data;
    struct error doubt;
    if (plan->sources[field].part == PART_TIME &&
        (!settings->format || time_format_check(format, &doubt))) {
        settings->format = format;
        settings->has_own_format = true;
    }
}

static bool fits(struct text line)
{
    return layout_fitting_preset(line) != NULL;
}

const struct format format_log_format = {
    .option = "log-format",
    .argument = "FORMAT",
    .help = "read a server's format, or alb, s3, haproxy etc.",
    .default_fields = "ip",
    .time_field = "time",
    .filler = "\r",
    .plan = {sizeof(struct log_format_plan), release},
    .prepare = prepare,
    .list_fields = list_fields,
    .describe_time = describe_time,
    .fits = fits,
    .fitting_argument = layout_fitting_preset,
    .scan = log_format_scan,
};
