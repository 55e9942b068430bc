#include <config.h>

#include "values/bound.h"

#include <stdlib.h>

#include "base/escape.h"

enum {
    NUMBER_SIZE_MAX = 64,
    SHORT_NUMBER_MAX = 15, /* even a double holds this many digits exactly */
};

/* strtold() takes longer than all else that is done with a record. One division of two exact
   numbers rounds just as it does. */
static bool read_short_number(struct text text, long double *number)
{
    if (text.size == 0 || text.size > SHORT_NUMBER_MAX || !is_digit(text.data[0]))
        return false;
    int64_t digits = 0;
    int64_t scale = 0; /* until the point */
    for (size_t i = 0; i < text.size; i++) {
        if (is_digit(text.data[i])) {
            digits = digits * 10 + (text.data[i] - '0');
            scale *= 10;
        } else if (text.data[i] == '.' && !scale) {
            scale = 1;
        } else {
            return false;
        }
    }
    *number = scale ? (long double)digits / (long double)scale : (long double)digits;
    return true;
}

static bool read_number(struct text text, long double *number)
{
    if (read_short_number(text, number))
        return true;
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
