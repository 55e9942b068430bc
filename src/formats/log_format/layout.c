#include <config.h>

#include "formats/log_format/layout.h"

#include <assert.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "base/memory.h"

/* The first pattern that matches a variable's name counts. */
static const struct {
    const char *pattern;
    enum shape shape;
    const char *picture;
} known[] = {
    {"time_local", SHAPE_WORD, "00/Nov/0000:00:00:00 +0000"},
    {"time_iso8601", SHAPE_WORD, "0000-00-00T00:00:00"},
    {"request_date", SHAPE_WORD, "00/Nov/0000:00:00:00"},
    {"msec", SHAPE_NUMBER, NULL},
    {"request", SHAPE_REQUEST, NULL},
    {"request_uri", SHAPE_URL, NULL},
    {"args", SHAPE_URL, NULL},
    {"query_string", SHAPE_URL, NULL},
    {"arg_*", SHAPE_URL, NULL},
    {"http_user_agent", SHAPE_PROSE, NULL},
    {"http_cookie", SHAPE_PROSE, NULL},
    {"http_authorization", SHAPE_PROSE, NULL},
    {"*_x_forwarded_for", SHAPE_LIST, NULL},
    {"http_x_real_ip", SHAPE_ADDRESS, NULL},
    {"http_cf_connecting_ip", SHAPE_ADDRESS, NULL},
    {"*http_*", SHAPE_TEXT, NULL},
    {"*cookie_*", SHAPE_TEXT, NULL},
    {"upstream_*", SHAPE_LIST, NULL},
    {"*remote_addr", SHAPE_ADDRESS, NULL},
    {"remote_host", SHAPE_ADDRESS, NULL},
    {"server_addr", SHAPE_ADDRESS, NULL},
    {"proxy_protocol_addr", SHAPE_ADDRESS, NULL},
    {"status", SHAPE_STATUS, NULL},
    {"original_status", SHAPE_STATUS, NULL},
    {"*bytes_sent", SHAPE_NUMBER, NULL},
    {"*_processing_time", SHAPE_NUMBER, NULL},
    {"request_length", SHAPE_NUMBER, NULL},
    {"request_time", SHAPE_NUMBER, NULL},
    {"request_time_?s", SHAPE_NUMBER, NULL},
    {"remote_port", SHAPE_NUMBER, NULL},
    {"server_port", SHAPE_NUMBER, NULL},
    {"connection", SHAPE_NUMBER, NULL},
    {"connection_requests", SHAPE_NUMBER, NULL},
    {"pid", SHAPE_NUMBER, NULL},
    {"host", SHAPE_WORD, NULL},
    {"server_name", SHAPE_WORD, NULL},
    {"server_protocol", SHAPE_WORD, NULL},
    {"scheme", SHAPE_WORD, NULL},
    {"request_method", SHAPE_WORD, NULL},
    {"request_id", SHAPE_WORD, NULL},
    {"remote_ident", SHAPE_WORD, NULL},
    {"ssl_protocol", SHAPE_WORD, NULL},
    {"ssl_cipher", SHAPE_WORD, NULL},
};

struct variable *layout_add(struct layout *layout, const char *prefix, struct text name)
{
    layout->variables =
        memory_resize(layout->variables, ++layout->count, sizeof *layout->variables);
    struct variable *variable = &layout->variables[layout->count - 1];
    *variable = (struct variable){.shape = SHAPE_TEXT};
    buffer_append(&variable->name, text_of(prefix));
    for (size_t i = 0; i < name.size; i++)
        buffer_push(&variable->name, name.data[i] == '-' ? '_' : to_lower(name.data[i]));
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (fnmatch(known[i].pattern, buffer_string(&variable->name), 0) == 0) {
            variable->shape = known[i].shape;
            buffer_append(&variable->picture, text_of(known[i].picture ? known[i].picture : ""));
            break;
        }
    return variable;
}

void layout_drop_last(struct layout *layout)
{
    assert(layout->count > 0);
    struct variable *last = &layout->variables[--layout->count];
    buffer_free(&last->name);
    buffer_free(&last->separator);
    buffer_free(&last->picture);
    buffer_free(&last->time_format);
}

bool layout_compile(struct layout *layout, const char *spelling, struct error *error)
{
    *layout = (struct layout){0};
    if (!layout_read_preset(layout, spelling) && !layout_read_pasted(layout, spelling, error))
        return false;
    if (layout->count == 0)
        return error_set(error,
                         "give nginx's $variables or Apache's %%directives in single quotes, "
                         "or alb, elb, nlb, s3, haproxy or haproxy-tcp; "
                         "--log reads the common and combined formats");
    if (layout->count > LAYOUT_VARIABLES_MAX)
        return error_set(error, "a format may have %d variables at most", LAYOUT_VARIABLES_MAX);
    return layout_settle(layout, error);
}

void layout_free(struct layout *layout)
{
    while (layout->count)
        layout_drop_last(layout);
    buffer_free(&layout->time_format);
    free(layout->variables);
    buffer_free(&layout->start);
}
