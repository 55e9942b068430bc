/* The notation of Apache's LogFormat. Directives get the names of nginx's variables. */
#include <config.h>

#include "formats/log_format/layout.h"

#include "base/escape.h"
#include "base/prefix.h"

/* The first row that matches counts. A NULL argument takes any, and adds it to the name. */
static const struct {
    const char *letters;
    const char *argument;
    const char *name;
} directives[] = {
    {"a", "", "remote_addr"},
    {"a", "c", "realip_remote_addr"},
    {"A", "", "server_addr"},
    {"b", "", "body_bytes_sent"},
    {"B", "", "body_bytes_sent"},
    {"C", NULL, "cookie_"},
    {"c", NULL, "ssl_"},
    {"D", "", "request_time_us"},
    {"e", NULL, "env_"},
    {"f", "", "request_filename"},
    {"h", "", "remote_host"},
    {"h", "c", "realip_remote_addr"},
    {"H", "", "server_protocol"},
    {"i", NULL, "http_"},
    {"I", "", "request_length"},
    {"k", "", "connection_requests"},
    {"l", "", "remote_ident"},
    {"L", "", "request_id"},
    {"L", "c", "connection_id"},
    {"m", "", "request_method"},
    {"n", NULL, "note_"},
    {"o", NULL, "sent_http_"},
    {"O", "", "bytes_sent"},
    {"p", "", "server_port"},
    {"p", "canonical", "server_port"},
    {"p", "local", "server_port"},
    {"p", "remote", "remote_port"},
    {"P", "", "pid"},
    {"P", NULL, ""},
    {"q", "", "query_string"},
    {"r", "", "request"},
    {"R", "", "handler"},
    {"s", "", "original_status"},
    {"S", "", "bytes_transferred"},
    {"T", "", "request_time"},
    {"T", "s", "request_time"},
    {"T", NULL, "request_time_"},
    {"u", "", "remote_user"},
    {"U", "", "uri"},
    {"v", "", "server_name"},
    {"V", "", "host"},
    {"x", NULL, ""},
    {"X", "", "connection_status"},
    {"^FB", "", "first_byte_time_us"},
    {"^ti", NULL, "trailer_"},
    {"^to", NULL, "sent_trailer_"},
};

struct directive {
    struct text letters;
    struct text argument;
    bool is_final; /* it has a > */
};

/* Returns NULL for a conversion of strftime() whose width varies. */
static const char *picture_of(uint8_t conversion)
{
    static const char *const pictures[][2] = {
        {"CdgHImMSUVWy", "00"}, {"eklpP", "__"},   {"GY", "0000"}, {"abhj", "___"},
        {"z", "+0000"},         {"T", "00:00:00"}, {"R", "00:00"}, {"F", "0000-00-00"},
        {"D", "00/00/00"},      {"%tuw", "_"},
    };
    for (size_t i = 0; i < COUNT_OF(pictures); i++)
        if (strchr(pictures[i][0], conversion))
            return pictures[i][1];
    return NULL;
}

/* The picture ends where the width starts to vary, and the shape tells what may follow. */
static void draw_time(struct variable *time, struct text pattern)
{
    for (size_t i = 0; i < pattern.size; i++) {
        const bool converts = pattern.data[i] == '%' && i + 1 < pattern.size;
        i += converts;
        const char *picture = converts ? picture_of(pattern.data[i]) : "_";
        if (time->shape == SHAPE_WORD && picture)
            buffer_append(&time->picture, text_of(picture));
        else if (pattern.data[i] == (converts ? 'c' : ' '))
            time->shape = SHAPE_PROSE;
        else if (time->shape == SHAPE_WORD)
            time->shape = SHAPE_URL;
    }
}

static bool has_year(struct text pattern)
{
    for (size_t i = 1; i < pattern.size; i++)
        if (pattern.data[i - 1] == '%' && strchr("cDFGsYy", pattern.data[i]))
            return true;
    return false;
}

/* Directives in a row, as in %{%F %T}t.%{msec_frac}t %{%z}t, make one time. */
static void add_time(struct layout *layout, struct text pattern)
{
    static const char *const words[][2] = {
        {"sec", "%s"},        {"msec", "%s"},          {"usec", "%s"},
        {"msec_frac", "___"}, {"usec_frac", "______"},
    };
    if (!text_take_prefix(&pattern, "begin:"))
        text_take_prefix(&pattern, "end:");
    if (pattern.size == 0 || text_equal(pattern, text_of("begin")) ||
        text_equal(pattern, text_of("end"))) {
        buffer_push(layout_tail(layout), '[');
        buffer_push(&layout_add(layout, "time_local", text_of(""))->separator, ']');
        return;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_equal(pattern, text_of(words[i][0])))
            pattern = text_of(words[i][1]);

    struct variable *time = layout->count ? &layout->variables[layout->count - 1] : NULL;
    if (time && variable_is(time, "time_custom") && time->separator.size <= 1 &&
        !has_year(pattern)) {
        draw_time(time, buffer_text(&time->separator));
        time->separator.size = 0;
    } else {
        time = layout_add(layout, "time_custom", text_of(""));
        time->shape = SHAPE_WORD;
    }
    draw_time(time, pattern);
}

static bool add_directive(struct layout *layout, struct directive directive)
{
    const uint8_t letter = directive.letters.data[0];
    if (letter == '%')
        buffer_push(layout_tail(layout), '%');
    else if (letter == 't')
        add_time(layout, directive.argument);
    else if (letter == 's' && directive.is_final)
        layout_add(layout, "status", text_of(""));
    else
        for (size_t i = 0;; i++) {
            if (i == COUNT_OF(directives))
                return false;
            const char *argument = directives[i].argument;
            if (text_equal(directive.letters, text_of(directives[i].letters)) &&
                (argument ? text_equal_caseless(directive.argument, text_of(argument))
                          : directive.argument.size > 0)) {
                layout_add(layout, directives[i].name, argument ? text_of("") : directive.argument);
                break;
            }
        }
    return true;
}

/* A list of statuses only makes the value a dash for other responses. */
static bool take_directive(struct text *rest, struct directive *directive)
{
    while (rest->size && strchr("!<>,0123456789{", rest->data[0])) {
        const uint8_t byte = rest->data[0];
        *rest = text_after(*rest, 1);
        directive->is_final |= byte == '>';
        if (byte == '{')
            text_split(rest, '}', &directive->argument);
    }
    if (rest->size == 0)
        return false;
    directive->letters =
        (struct text){rest->data, min_size(rest->size, rest->data[0] == '^' ? 3 : 1)};
    *rest = text_after(*rest, directive->letters.size);
    return true;
}

bool layout_read_apache(struct layout *layout, struct text format, struct error *error)
{
    for (;;) {
        struct text literal;
        const bool has_directive = text_split(&format, '%', &literal);
        buffer_append(layout_tail(layout), literal);
        if (!has_directive)
            return true;
        const struct text place = format;
        struct directive directive = {0};
        if (text_take_prefix(&format, "U%q"))
            layout_add(layout, "uri_with_args", text_of(""));
        else if (!take_directive(&format, &directive) || !add_directive(layout, directive))
            return error_set(error, "Apache has no directive like the one at '%%%s'",
                             escape_shown(place).string);
    }
}
