#include <config.h>

#include "options/values.h"

#include <stdlib.h>

#include "base/number.h"

bool value_count(const char *word, size_t least, size_t most, size_t *count, struct error *error)
{
    const char *rest = number_read(word, count);
    return (rest && !*rest && *count >= least && *count <= most) ||
           error_set(error, "a whole number from %zu to %zu", least, most);
}

static bool add_width(struct widths *widths, size_t width)
{
    for (size_t i = 0; i < widths->count; i++)
        if (widths->items[i] == width)
            return false;
    if (width < 1 || width > INT32_MAX || widths->count == WIDTHS_MAX)
        return false;
    widths->items[widths->count++] = width;
    return true;
}

bool value_widths(const char *word, struct widths *widths, struct error *error)
{
    widths->count = 0;
    size_t width;
    while ((word = number_read(word, &width)) && add_width(widths, width)) {
        if (!*word)
            return true;
        if (*word++ != ',')
            break;
    }
    return error_set(error, "a whole number from 1 to %d, or up to %d different ones as in 1,7,30",
                     INT32_MAX, WIDTHS_MAX);
}

static bool apply_suffix(const char *suffix, size_t *size)
{
    static const char units[] = "kmgt";
    if (!suffix[0])
        return true;
    const char *unit = strchr(units, to_lower((uint8_t)suffix[0]));
    return unit && !suffix[1] &&
           !__builtin_mul_overflow(*size, UINT64_C(1024) << 10 * (unit - units), size);
}

bool value_size(const char *word, size_t *size, struct error *error)
{
    const char *suffix = number_read(word, size);
    return (suffix && *size && apply_suffix(suffix, size)) ||
           error_set(error, "a size such as 65536, 500M or 8G");
}

bool value_seconds(const char *word, double *seconds, struct error *error)
{
    char *end;
    *seconds = strtod(word, &end);
    const bool is_decimal = !*end && !word[strspn(word, "0123456789.")];
    return (is_decimal && *seconds >= 0.001 && *seconds <= 1e6) ||
           error_set(error, "seconds from 0.001 to 1000000");
}

bool value_file_name(const char *word, const char **name, struct error *error)
{
    *name = word;
    return *word || error_set(error, "a file name");
}

bool value_format(const char *word, enum sketch_format *format, struct error *error)
{
    for (*format = FORMAT_ASCII; *format <= FORMAT_TAGGED; ++*format)
        if (strcmp(word, sketch_format_name(*format)) == 0)
            return true;
    return error_set(error, "tagged, ascii or redis");
}

bool value_metric(const char *word, const char **metric, struct error *error)
{
    static const char allowed[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_:";
    *metric = word;
    return (*word && !is_digit((uint8_t)*word) && !word[strspn(word, allowed)]) ||
           error_set(error, "ASCII letters, digits, _ and :, with no digit first");
}

bool value_report_style(const char *word, const struct report_style **style, struct error *error)
{
    *style = report_style_find(word);
    return *style || error_set(error, "%s", report_style_names("").string);
}
