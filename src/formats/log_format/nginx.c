/* The notation of nginx's log_format: $name and ${name}. */
#include <config.h>

#include "formats/log_format/layout.h"

#include "base/escape.h"
#include "base/prefix.h"

static bool is_name_byte(uint8_t byte)
{
    return is_digit(byte) || byte == '_' || (to_lower(byte) >= 'a' && to_lower(byte) <= 'z');
}

/* Takes one of the spellings of a whole URL, which no separator divides. */
static bool take_url(struct layout *layout, struct text *rest)
{
    static const char *const spellings[] = {"uri$is_args$args", "uri$is_args$query_string"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (text_take_prefix(rest, spellings[i])) {
            layout_add(layout, "uri_with_args", text_of(""));
            return true;
        }
    return false;
}

bool layout_read_nginx(struct layout *layout, struct text format, struct error *error)
{
    for (;;) {
        struct text literal;
        const bool has_variable = text_split(&format, '$', &literal);
        buffer_append(layout_tail(layout), literal);
        if (!has_variable)
            return true;
        if (take_url(layout, &format))
            continue;
        const bool has_braces = format.size && format.data[0] == '{';
        size_t end = has_braces;
        while (end < format.size && is_name_byte(format.data[end]))
            end++;
        if (end == has_braces || (has_braces && (end == format.size || format.data[end] != '}')))
            return error_set(error, "no variable is named at '$%s'", escape_shown(format).string);
        layout_add(layout, "", (struct text){format.data + has_braces, end - has_braces});
        format = text_after(format, end + has_braces);
    }
}
