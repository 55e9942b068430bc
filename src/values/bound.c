#include <config.h>

#include "values/bound.h"

#include <stdlib.h>

#include "base/escape.h"

enum {
    NUMBER_SIZE_MAX = 64
};

static bool read_number(struct text text, long double *number)
{
    const int whole = text.size && text.size <= 9 ? date_digits(text.data, text.size) : -1;
    if (whole >= 0) {
        *number = whole;
        return true;
    }
    char string[NUMBER_SIZE_MAX + 1];
    if (text.size == 0 || text.size > NUMBER_SIZE_MAX)
        return false;
    memcpy(string, text.data, text.size);
    string[text.size] = '\0';
    char *end;
    *number = strtold(string, &end);
    /* strtold() also takes words and hexadecimal. */
    return !*end && strspn(string, "0123456789+-.eE") == text.size;
}

bool bound_read(struct bound *bound, uint8_t sign, bool takes_equal, struct text text,
                struct error *error)
{
    *bound = (struct bound){sign == '<', takes_equal, .takes_higher = sign == '>'};
    text = text_trim(text);
    bound->is_time = !read_number(text, &bound->number);
    bound->may_be_time = when_read(&bound->time, text, when_now(), error);
    return !bound->is_time || bound->may_be_time ||
           error_set(error, "--where: < and > take a number, or %s, not '%s'", error->message,
                     escape_shown(text).string);
}

void bound_prefer_year(struct bound *bound)
{
    bound->is_time = bound->may_be_time;
}

static enum bound_outcome takes(const struct bound *bound, int order)
{
    const bool holds = order < 0   ? bound->takes_lower
                       : order > 0 ? bound->takes_higher
                                   : bound->takes_equal;
    return holds ? BOUND_HOLDS : BOUND_FAILS;
}

enum bound_outcome bound_test(const struct bound *bound, struct text value)
{
    if (!bound->is_time) {
        long double number;
        return read_number(value, &number)
                   ? takes(bound, (number > bound->number) - (number < bound->number))
                   : BOUND_UNREADABLE;
    }
    int order;
    return when_compare(&bound->time, value, &order) ? takes(bound, order) : BOUND_UNREADABLE;
}
