/* The notation of nginx's log_format: $name and ${name}. */
#include <config.h>

#include "formats/log_format/layout.h"

#include "base/escape.h"

/* Makes one variable of a final $uri$is_args$args, a whole URL that no separator divides. */
static void join_url(struct layout *layout)
{
    enum {
        PARTS = 3
    };
    if (layout->count < PARTS)
        return;
    const struct variable *parts = &layout->variables[layout->count - PARTS];
    if (!variable_is(&parts[0], "uri") || parts[0].separator.size ||
        !variable_is(&parts[1], "is_args") || parts[1].separator.size ||
        !(variable_is(&parts[2], "args") || variable_is(&parts[2], "query_string")))
        return;
    for (size_t i = 0; i < PARTS; i++)
        layout_drop_last(layout);
    layout_add(layout, "uri_with_args", text_of(""));
}

bool layout_read_nginx(struct layout *layout, struct text format, struct error *error)
{
    for (;;) {
        struct text literal;
        const bool has_variable = text_split(&format, '$', &literal);
        buffer_append(layout_tail(layout), literal);
        if (!has_variable)
            return true;
        const bool has_braces = format.size && format.data[0] == '{';
        size_t end = has_braces;
        while (end < format.size && (is_alnum(format.data[end]) || format.data[end] == '_'))
            end++;
        if (end == has_braces || (has_braces && (end == format.size || format.data[end] != '}')))
            return error_set(error, "no variable is named at '$%s'", escape_shown(format).string);
        layout_add(layout, "", (struct text){format.data + has_braces, end - has_braces});
        join_url(layout);
        format = text_after(format, end + has_braces);
    }
}
