#include <config.h>

#include "values/bound.h"

#include <stdlib.h>

#include "base/escape.h"
#include "calendar/period.h"

enum {
    NUMBER_SIZE_MAX = 64,
    SECOND_SIZE = sizeof "2026-11-03T14:05:09" - 1,
    DAY_SIZE = sizeof "2026-11-03" - 1,
    WEEK_SIZE = sizeof "2026-W45" - 1,
};

static bool read_number(struct text text, long double *number)
{
    if (text.size && text.size <= 9 && calendar_digits(text.data, text.size) >= 0) {
        *number = calendar_digits(text.data, text.size);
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

static bool is_week(struct text name)
{
    return name.size == WEEK_SIZE && name.data[5] == 'W';
}

static struct date date_of(const uint8_t *second)
{
    return (struct date){.year = calendar_digits(second, 4),
                         .month = calendar_digits(second + 5, 2),
                         .day = calendar_digits(second + 8, 2),
                         .hour = calendar_digits(second + 11, 2)};
}

/* Spells the first second of a period. Returns false for any other text. */
static bool find_start(struct text name, uint8_t second[SECOND_SIZE])
{
    static const char first[] = "0000-01-01T00:00:00";
    uint8_t monday[BUCKET_NAME_MAX];
    if (is_week(name)) {
        int64_t week;
        int64_t epoch_day;
        calendar_read_bucket(text_of("1970-01-01"), &epoch_day);
        if (calendar_read_bucket(name, &week) != PERIOD_WEEK || week * 7 < epoch_day)
            return false;
        name = (struct text){
            monday,
            calendar_name_bucket(calendar_from_epoch((week * 7 - epoch_day) * SECONDS_IN_DAY),
                                 PERIOD_DAY, monday)};
    }
    if (name.size < 4 || name.size > SECOND_SIZE || is_digit((uint8_t)first[name.size]))
        return false;
    memcpy(second, first, SECOND_SIZE);
    for (size_t i = 0; i < name.size; i++) {
        if (is_digit(second[i]) && is_digit(name.data[i]))
            second[i] = name.data[i];
        else if (name.data[i] != second[i] && !(i == DAY_SIZE && name.data[i] == ' '))
            return false;
    }
    return calendar_is_valid(date_of(second)) && second[14] < '6' && second[17] <= '6';
}

bool bound_read(struct bound *bound, uint8_t sign, bool takes_equal, struct text text,
                struct error *error)
{
    *bound = (struct bound){sign == '<', takes_equal, .takes_higher = sign == '>'};
    text = text_trim(text);
    bound->is_time = !read_number(text, &bound->number);
    bound->time_size = find_start(text, bound->time) ? text.size : 0;
    if (!bound->is_time)
        return true;
    if (bound->time_size == 0)
        return error_set(error,
                         "--where: < and > take a number, or a date or period such as 2026-11-03, "
                         "2026-11-03T14:05 or 2026-W45, not '%s'",
                         escape_shown(text).string);
    if (is_week(text))
        memcpy(bound->time, text.data, text.size);
    return true;
}

void bound_prefer_year(struct bound *bound)
{
    bound->is_time = bound->time_size > 0;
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
    uint8_t start[SECOND_SIZE];
    if (!find_start(value, start))
        return BOUND_UNREADABLE;
    if (is_week((struct text){bound->time, bound->time_size}))
        calendar_name_bucket(date_of(start), PERIOD_WEEK, start);
    return takes(bound, memcmp(start, bound->time, bound->time_size));
}
