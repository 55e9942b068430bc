#include <config.h>

#include "calendar/time_parts.h"

#include <assert.h>

enum {
    WEEKS = TIME_ISO_WEEK | TIME_MONDAY_WEEK | TIME_SUNDAY_WEEK,
    FROM_NEW_YEAR = TIME_DAY_OF_YEAR | TIME_MONDAY_WEEK | TIME_SUNDAY_WEEK,
};

static bool has_month_and_day(unsigned given)
{
    return given & TIME_MONTH && given & TIME_DAY;
}

static const char *fault_of_date(unsigned given)
{
    if (has_month_and_day(given))
        return given & (TIME_ISO_YEARS | TIME_CENTURY) && !(given & TIME_YEARS)
                   ? "the year of a month is %Y or %y"
                   : NULL;
    if (given & TIME_DAY)
        return "a day needs its month, %m or %b";
    if (given & FROM_NEW_YEAR)
        return given & TIME_YEARS ? NULL : "%j, %U and %W need the year, %Y or %y";
    if (given & (TIME_ISO_WEEK | TIME_ISO_YEARS))
        return given & TIME_ISO_WEEK && given & TIME_ISO_YEARS
                   ? NULL
                   : "an ISO week is %V with its own year, %G or %g";
    if (given & TIME_WEEKDAY)
        return "a weekday needs its week or its date";
    return given & (TIME_YEARS | TIME_MONTH) ? NULL : "it has no date";
}

const char *time_parts_fault(unsigned given)
{
    if (given & TIME_EPOCH)
        return NULL;
    if ((given & TIME_MINUTE && !(given & TIME_HOURS)) ||
        (given & TIME_SECOND && !(given & TIME_MINUTE)))
        return "minutes (%M) need hours, and seconds (%S) need minutes";
    if (!(given & TIME_HOUR) && !(given & TIME_HOUR_OF_12) != !(given & TIME_HALF_OF_DAY))
        return "hours are %H, or %I with %p for AM and PM";
    return fault_of_date(given);
}

static int value_of(const struct time_parts *parts, enum time_part part)
{
    return parts->values[__builtin_ctz(part)];
}

/* Two digits without a century lie from 1969 to 2068, as POSIX has it. */
static int year_of(const struct time_parts *parts, enum time_part full, enum time_part short_part)
{
    if (parts->given & full)
        return value_of(parts, full);
    const int year = value_of(parts, short_part);
    if (parts->given & TIME_CENTURY)
        return value_of(parts, TIME_CENTURY) * 100 + year;
    return year + (year < 69 ? 2000 : 1900);
}

/* A week belongs to the year of its Thursday. */
static struct date date_of_iso_week(const struct time_parts *parts)
{
    const int year = year_of(parts, TIME_ISO_YEAR, TIME_SHORT_ISO_YEAR);
    const int monday = 7 * (date_first_week(year) + value_of(parts, TIME_ISO_WEEK) - 1);
    const int since_monday =
        parts->given & TIME_WEEKDAY ? (value_of(parts, TIME_WEEKDAY) + 6) % 7 : 0;
    return date_of_day(monday + 3).year == year ? date_of_day(monday + since_monday)
                                                : (struct date){0};
}

static struct date date_of_day_or_week(const struct time_parts *parts, int year)
{
    const int new_year = date_day_number((struct date){year, 1, .day = 1});
    int day = value_of(parts, TIME_DAY_OF_YEAR) - 1;
    if (!(parts->given & TIME_DAY_OF_YEAR)) {
        /* Week 1 starts on the year's first Monday or Sunday, and week 0 on 1 January. */
        const int opener = parts->given & TIME_MONDAY_WEEK ? 1 : 0;
        const int week = value_of(parts, opener ? TIME_MONDAY_WEEK : TIME_SUNDAY_WEEK);
        day = (opener + 7 - (new_year + 1) % 7) % 7 + 7 * (week - 1);
        if (parts->given & TIME_WEEKDAY)
            day += (value_of(parts, TIME_WEEKDAY) + 7 - opener) % 7;
        else if (day < 0 && day > -7)
            day = 0;
    }
    const struct date date = date_of_day(new_year + day);
    return date.year == year ? date : (struct date){0};
}

static struct date date_of(const struct time_parts *parts)
{
    const int year = year_of(parts, TIME_YEAR, TIME_SHORT_YEAR);
    if (has_month_and_day(parts->given) || !(parts->given & (WEEKS | TIME_DAY_OF_YEAR)))
        return (struct date){year, parts->given & TIME_MONTH ? value_of(parts, TIME_MONTH) : 1,
                             .day = parts->given & TIME_DAY ? value_of(parts, TIME_DAY) : 1};
    return parts->given & FROM_NEW_YEAR ? date_of_day_or_week(parts, year)
                                        : date_of_iso_week(parts);
}

enum period time_parts_grain(unsigned given)
{
    if (given & (TIME_SECOND | TIME_EPOCH))
        return PERIOD_SECOND;
    if (given & TIME_HOURS)
        return given & TIME_MINUTE ? PERIOD_MINUTE : PERIOD_HOUR;
    /* Weeks that start on Sunday have no name here, so their first day stands for them. */
    if (given & (TIME_DAY | TIME_DAY_OF_YEAR | TIME_SUNDAY_WEEK))
        return PERIOD_DAY;
    if (given & WEEKS)
        return given & TIME_WEEKDAY ? PERIOD_DAY : PERIOD_WEEK;
    return given & TIME_MONTH ? PERIOD_MONTH : PERIOD_YEAR;
}

/* A leap second is read as the second before it, which is in the same periods. */
struct date time_parts_date(const struct time_parts *parts)
{
    assert(!(parts->given & TIME_EPOCH) && !time_parts_fault(parts->given));
    struct date date = date_of(parts);
    date.hour = value_of(parts, TIME_HOUR);
    if (parts->given & TIME_HOUR_OF_12 && !(parts->given & TIME_HOUR))
        date.hour =
            value_of(parts, TIME_HOUR_OF_12) % 12 + (value_of(parts, TIME_HALF_OF_DAY) - 1) * 12;
    date.minute = value_of(parts, TIME_MINUTE);
    date.second = value_of(parts, TIME_SECOND) > 59 ? 59 : value_of(parts, TIME_SECOND);
    return date;
}
