#include <config.h>

#include "options/values.h"

#include <stdlib.h>

static bool read_count(const char *word, size_t least, size_t most, size_t *count,
                       struct error *error)
{
    struct text rest = text_of(word);
    return (text_take_number(&rest, count) && !rest.size && *count >= least && *count <= most) ||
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

static bool read_widths(const char *word, struct widths *widths, struct error *error)
{
    widths->count = 0;
    struct text rest = text_of(word);
    for (size_t width; text_take_number(&rest, &width) && add_width(widths, width);) {
        if (!rest.size)
            return true;
        if (!text_take_prefix(&rest, ","))
            break;
    }
    return error_set(error, "a whole number from 1 to %d, or up to %d different ones as in 1,7,30",
                     INT32_MAX, WIDTHS_MAX);
}

static bool apply_suffix(struct text suffix, size_t *size)
{
    static const char units[] = "kmgt";
    if (!suffix.size)
        return true;
    const char *unit = strchr(units, to_lower(suffix.data[0]));
    return unit && suffix.size == 1 &&
           !__builtin_mul_overflow(*size, UINT64_C(1024) << 10 * (unit - units), size);
}

/* Bytes, or with K, M, G or T their multiples by 1,024. */
static bool read_size(const char *word, size_t *size, struct error *error)
{
    struct text rest = text_of(word);
    return (text_take_number(&rest, size) && *size && apply_suffix(rest, size)) ||
           error_set(error, "a size such as 65536, 500M or 8G");
}

static bool read_seconds(const char *word, double *seconds, struct error *error)
{
    char *end;
    *seconds = strtod(word, &end);
    const bool is_decimal = !*end && !word[strspn(word, "0123456789.")];
    return (is_decimal && *seconds >= 0.001 && *seconds <= 1e6) ||
           error_set(error, "seconds from 0.001 to 1000000");
}

static bool read_file_name(const char *word, const char **name, struct error *error)
{
    *name = word;
    return *word || error_set(error, "a file name");
}

static bool read_format(const char *word, enum sketch_format *format, struct error *error)
{
    for (*format = FORMAT_ASCII; *format <= FORMAT_TAGGED; ++*format)
        if (strcmp(word, sketch_format_name(*format)) == 0)
            return true;
    return error_set(error, "tagged, ascii or redis");
}

static bool read_metric(const char *word, const char **metric, struct error *error)
{
    static const char allowed[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_:";
    *metric = word;
    return (*word && !is_digit((uint8_t)*word) && !word[strspn(word, allowed)]) ||
           error_set(error, "ASCII letters, digits, _ and :, with no digit first");
}

static bool read_report_style(const char *word, const struct report_style **style,
                              struct error *error)
{
    *style = report_style_find(word);
    return *style || error_set(error, "%s", report_style_names("", false).string);
}

static bool read_small_count(const char *word, size_t least, size_t most, unsigned *small,
                             struct error *error)
{
    size_t count = 0;
    const bool valid = read_count(word, least, most, &count, error);
    *small = (unsigned)count;
    return valid;
}

static void add_condition(const char *word, struct record_request *request)
{
    request->conditions[request->condition_count++] = word;
}

bool values_store(const struct option_syntax *option, const char *word, void *place,
                  struct error *error)
{
    switch (option->kind) {
    case KIND_FILE_NAME:
        return read_file_name(word, place, error);
    case KIND_METRIC:
        return read_metric(word, place, error);
    case KIND_COUNT:
        return read_count(word, option->least, option->most, place, error);
    case KIND_SMALL_COUNT:
        return read_small_count(word, option->least, option->most, place, error);
    case KIND_SIZE:
        return read_size(word, place, error);
    case KIND_SECONDS:
        return read_seconds(word, place, error);
    case KIND_WIDTHS:
        return read_widths(word, place, error);
    case KIND_SKETCH_FORMAT:
        return read_format(word, place, error);
    case KIND_REPORT_STYLE:
        return read_report_style(word, place, error);
    case KIND_SWITCH:
        *(bool *)place = true;
        break;
    case KIND_TEXT:
        *(const char **)place = word;
        break;
    case KIND_CONDITION:
        add_condition(word, place);
        break;
    case KIND_GIVEN:
    case KIND_RECORD_FORMAT:
        break;
    }
    return true;
}
