/* The notation of Apache's LogFormat. Directives get the names of nginx's variables. */
#include <config.h>

#include "formats/log_format/layout.h"

#include <assert.h>

#include "base/escape.h"
#include "calendar/time_format.h"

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
    bool is_final;      /* it has a > */
    bool has_condition; /* a list of statuses, which makes the value a dash for the others */
};

enum {
    DATE_AND_CLOCK = TIME_DATE_PARTS | TIME_CLOCK_PARTS
};

static unsigned parts_of(struct variable *time)
{
    return time->time_format.size ? time_format_parts(buffer_string(&time->time_format)) : 0;
}

/* Under a condition, as in %200t, the brackets may be missing, and so cannot be separators. */
static void add_common_time(struct layout *layout, bool has_condition)
{
    if (!has_condition)
        buffer_push(layout_tail(layout), '[');
    struct variable *time = layout_add(layout, "time_local", text_of(""));
    if (has_condition) {
        time->picture.size = 0;
        buffer_append(&time->picture, text_of("[00/Nov/0000:00:00:00 +0000]"));
    } else {
        buffer_push(&time->separator, ']');
    }
}

/* Directives in a row, as in %{%F %T}t.%{msec_frac}t %{%z}t, make one variable. */
static void join_last_times(struct layout *layout)
{
    assert(layout->count > 1);
    struct variable *later = &layout->variables[layout->count - 1];
    struct variable *earlier = later - 1;
    const unsigned parts = parts_of(later) & DATE_AND_CLOCK;
    if (!earlier->time_format.size || earlier->may_be_dash || earlier->separator.size > 1 ||
        parts & parts_of(earlier) || (parts && earlier->is_end_time != later->is_end_time))
        return;
    if (text_equal(buffer_text(&earlier->separator), text_of("%")))
        buffer_push(&earlier->separator, '%');
    buffer_append(&earlier->time_format, buffer_text(&earlier->separator));
    buffer_append(&earlier->time_format, buffer_text(&later->time_format));
    earlier->separator.size = 0;
    layout_drop_last(layout);
}

static void add_time(struct layout *layout, struct directive directive)
{
    static const char *const words[][2] = {
        {"sec", "%s"},        {"msec", "%s%3N"},    {"usec", "%s%6N"},
        {"msec_frac", "%3N"}, {"usec_frac", "%6N"},
    };
    struct text format = directive.argument;
    const bool is_end = !text_take_prefix(&format, "begin:") && text_take_prefix(&format, "end:");
    if (format.size == 0 || text_equal(format, text_of("begin")) ||
        text_equal(format, text_of("end"))) {
        add_common_time(layout, directive.has_condition);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_equal(format, text_of(words[i][0])))
            format = text_of(words[i][1]);

    struct variable *time = layout_add(layout, "time_custom", text_of(""));
    buffer_append(&time->time_format, format);
    time->is_end_time = is_end;
    if (layout->count > 1 && !directive.has_condition)
        join_last_times(layout);
}

/* The picture ends where the width starts to vary, and the shape tells what may follow. */
static void draw_time(struct variable *time)
{
    static const char *const spaced[] = {" ", "%c", "%e", "%k", "%l", "%r"};
    const char *rest = time_format_draw(buffer_string(&time->time_format), &time->picture);
    time->shape = *rest ? SHAPE_URL : SHAPE_WORD;
    for (size_t i = 0; i < COUNT_OF(spaced); i++)
        if (strstr(rest, spaced[i]))
            time->shape = SHAPE_PROSE;
}

/* How many of the year, the month, the day, the hour and the minute a piece gives. */
static int fullness_of(struct variable *time)
{
    const unsigned parts = parts_of(time);
    return !!(parts & (TIME_YEAR | TIME_SHORT_YEAR)) + !!(parts & TIME_MONTH) +
           !!(parts & TIME_DAY) + !!(parts & (TIME_HOUR | TIME_HOUR_OF_12)) +
           !!(parts & TIME_MINUTE);
}

/* The time is the first of the fullest pieces, with those that add to it. The request's begin and
   its end are different times, so the other one only fills gaps. */
static void choose_time_pieces(struct layout *layout)
{
    struct variable *fullest = NULL;
    for (size_t i = 0; i < layout->count; i++) {
        struct variable *piece = &layout->variables[i];
        if (piece->time_format.size && (!fullest || fullness_of(piece) > fullness_of(fullest)))
            fullest = piece;
    }
    if (!fullest)
        return;
    fullest->is_time_piece = true;
    unsigned held = parts_of(fullest) | TIME_FRACTION;
    for (int is_other = 0; is_other <= 1; is_other++) {
        for (size_t i = 0; i < layout->count; i++) {
            struct variable *piece = &layout->variables[i];
            const unsigned parts = parts_of(piece);
            if ((piece->is_end_time != fullest->is_end_time) == is_other && parts & ~held &&
                !(parts & TIME_EPOCH) && !(is_other && parts & held & DATE_AND_CLOCK)) {
                piece->is_time_piece = true;
                held |= parts;
            }
        }
    }
}

static void settle_times(struct layout *layout)
{
    choose_time_pieces(layout);
    for (size_t i = 0; i < layout->count; i++) {
        struct variable *time = &layout->variables[i];
        if (time->time_format.size)
            draw_time(time);
        if (!time->is_time_piece)
            continue;
        if (layout->time_format.size)
            buffer_push(&layout->time_format, ' ');
        else
            layout->first_time_piece = i;
        layout->last_time_piece = i;
        buffer_append(&layout->time_format, buffer_text(&time->time_format));
    }
    buffer_string(&layout->time_format);
}

static bool add_directive(struct layout *layout, struct directive directive)
{
    const uint8_t letter = directive.letters.data[0];
    if (letter == '%')
        buffer_push(layout_tail(layout), '%');
    else if (letter == 't')
        add_time(layout, directive);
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
    if (directive.has_condition && letter != '%')
        layout->variables[layout->count - 1].may_be_dash = true;
    return true;
}

static bool take_directive(struct text *rest, struct directive *directive)
{
    while (rest->size && strchr("!<>,0123456789{", rest->data[0])) {
        const uint8_t byte = rest->data[0];
        *rest = text_after(*rest, 1);
        directive->is_final |= byte == '>';
        directive->has_condition |= is_digit(byte);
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
        if (!has_directive) {
            settle_times(layout);
            return true;
        }
        const struct text place = format;
        struct directive directive = {0};
        if (text_take_prefix(&format, "U%q"))
            layout_add(layout, "uri_with_args", text_of(""));
        else if (!take_directive(&format, &directive) || !add_directive(layout, directive))
            return error_set(error, "Apache has no directive like the one at '%%%s'",
                             escape_shown(place).string);
    }
}
