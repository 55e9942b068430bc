/* Deciding how the end of each variable is found, from its shape and from what surrounds it. */
#include <config.h>

#include "formats/log_format/layout.h"

#include <assert.h>

#include "base/escape.h"

static uint32_t count_byte(const struct buffer *buffer, uint8_t byte)
{
    return (uint32_t)text_count(buffer_text(buffer), byte);
}

static bool is_one_of(struct text text, const char *bytes)
{
    return text.size == 1 && strchr(bytes, text.data[0]);
}

static bool refuse(const struct variable *variable, const char *cause, struct error *error)
{
    return error_set(error, "cannot tell where %s ends and '%s%s' starts: %s",
                     escape_shown(buffer_text(&variable->name)).string,
                     escape_shown(buffer_text(&variable->separator)).string,
                     escape_shown(buffer_text(&variable[1].name)).string, cause);
}

static bool may_hold(const struct variable *variable, uint8_t byte)
{
    assert(byte == ' ' || byte == ',' || byte == ';');
    if (variable_is(variable, "time_local"))
        return byte == ' ';
    if (variable->shape == SHAPE_URL)
        return byte != ' ';
    return variable->shape < SHAPE_URL || variable->shape == SHAPE_LIST ||
           variable_is(variable, "time_custom");
}

/* Returns false unless every line has the variable's stop equally often after it. */
static bool count_later_stops(struct variable *variable, const struct variable *last)
{
    variable->later_stops = count_byte(&variable->separator, variable->stop);
    for (const struct variable *later = variable + 1; later <= last; later++) {
        if (may_hold(later, variable->stop))
            return false;
        variable->later_stops += count_byte(&later->separator, variable->stop);
    }
    return true;
}

/* Settles a variable that another follows, and that no quote ends. */
static bool settle_inner(struct variable *variable, const struct variable *last,
                         struct error *error)
{
    const struct text separator = buffer_text(&variable->separator);
    const struct variable *next = variable + 1;
    if (separator.size == 0) {
        variable->stop = '/';
        const bool is_host = variable_is(variable, "host") || variable_is(variable, "http_host") ||
                             variable_is(variable, "server_name") ||
                             variable_is(variable, "server_port");
        if (!is_host || !(variable_is(next, "request_uri") || variable_is(next, "uri") ||
                          variable_is(next, "uri_with_args")))
            return refuse(variable, "nothing stands between them", error);
        variable->shape = SHAPE_WORD;
    } else if (variable_is(variable, "time_iso8601") && strchr("+-:", variable->stop)) {
        buffer_append(&variable->picture, text_of("+00:00"));
    } else if (is_one_of(separator, ".-_") && !variable->picture.size &&
               variable->shape != SHAPE_STATUS) {
        return refuse(variable, "the separator can be part of the value", error);
    } else if (variable->shape == SHAPE_ADDRESS && variable->stop == ':') {
        variable->shape = SHAPE_BEFORE_PORT;
        if (next->shape != SHAPE_NUMBER || (next->separator.size && next->separator.data[0] == ':'))
            return refuse(variable, "an IPv6 address has colons too", error);
    } else if (variable->shape == SHAPE_PROSE && is_one_of(separator, " ,;")) {
        variable->shape = SHAPE_FROM_RIGHT;
        if (!count_later_stops(variable, last))
            return refuse(variable, "it often holds the separator, and has no quotes", error);
    }
    return true;
}

/* Adapts a shape to the byte that ends the value, such as a closing quote. */
static void settle_by_stop(struct variable *variable, bool is_quoted, bool has_bare_quotes)
{
    const enum shape shape = variable->shape;
    const bool is_number = shape == SHAPE_NUMBER || shape == SHAPE_STATUS;
    if (is_quoted && variable->stop == '"' && !is_number)
        variable->shape = has_bare_quotes ? SHAPE_TEXT : SHAPE_QUOTED;
    else if (shape == SHAPE_URL)
        variable->shape = variable->stop == ' ' ? SHAPE_WORD : SHAPE_TEXT;
    else if (shape == SHAPE_LIST && variable->stop != ' ' &&
             !is_one_of(buffer_text(&variable->separator), ","))
        variable->shape = SHAPE_TEXT;
    else if (shape == SHAPE_REQUEST && !is_one_of(buffer_text(&variable->separator), " "))
        variable->shape = SHAPE_PROSE;
}

static bool is_free(const struct variable *variable)
{
    return variable->shape == SHAPE_TEXT || variable->shape == SHAPE_PROSE ||
           variable->shape == SHAPE_FROM_RIGHT;
}

/* If free text holds its separator, all later values move, and the surplus ends up in the next free
   text: `$a|$b` reads x|y|z with b as y|z. So b may not hold a's separator. A time, a quote or a
   tab between them makes that check needless, since no value can pass for one. */
static bool forbid_surplus(struct layout *layout, struct error *error)
{
    const struct variable *loose = NULL;
    struct variable *last = &layout->variables[layout->count - 1];
    for (struct variable *variable = layout->variables; variable <= last; variable++) {
        if (loose && is_free(variable)) {
            variable->forbidden = buffer_text(&loose->separator);
            if (variable->shape != SHAPE_TEXT && is_one_of(variable->forbidden, " ,;"))
                return refuse(loose, "it may hold the separator, as a later value does", error);
        }
        if ((variable->digits && !variable->may_be_dash) || variable->shape == SHAPE_FROM_RIGHT ||
            count_byte(&variable->separator, '\t') ||
            (!layout->has_bare_quotes && count_byte(&variable->separator, '"')))
            loose = NULL;
        else if (is_free(variable))
            loose = variable;
    }

    /* The last value must not take in further columns. */
    if (layout->count > 1 && !last->separator.size && !last->forbidden.size &&
        is_one_of(buffer_text(&last[-1].separator), last->shape == SHAPE_PROSE  ? "\t"
                                                    : last->shape == SHAPE_LIST ? "\t|;"
                                                                                : "\t|;,"))
        last->forbidden = buffer_text(&last[-1].separator);
    return true;
}

bool layout_settle(struct layout *layout, struct error *error)
{
    assert(layout->count > 0);
    struct variable *last = &layout->variables[layout->count - 1];
    while (!layout->required && last->separator.size &&
           strchr(" \r\n", last->separator.data[last->separator.size - 1]))
        last->separator.size--;

    uint32_t quotes = count_byte(&layout->start, '"');
    uint32_t line_ends = count_byte(&layout->start, '\n');
    for (struct variable *variable = layout->variables; variable <= last; variable++) {
        variable->stop = variable->separator.size ? variable->separator.data[0] : ' ';
        if (variable < last && !settle_inner(variable, last, error))
            return false;
        settle_by_stop(variable, quotes % 2, layout->has_bare_quotes);
        for (size_t i = 0; i < min_size(variable->picture.size, 64); i++)
            variable->digits |= (uint64_t)(variable->picture.data[i] == '0') << i;
        quotes += count_byte(&variable->separator, '"');
        line_ends += count_byte(&variable->separator, '\n');
    }
    return line_ends
               ? error_set(error, "a record must be one line, but the format has a line break")
               : forbid_surplus(layout, error);
}
