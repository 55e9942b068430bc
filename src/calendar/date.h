/* Dates with a time of day, in the Gregorian calendar and in no time zone. */
#ifndef PFCLI_CALENDAR_DATE_H
#define PFCLI_CALENDAR_DATE_H

#include <assert.h>

#include "base/text.h"

struct date {
    int year;
    int month; /* from 1 */
    int day;   /* from 1 */
    int hour;
    int minute;
    int second;
};

enum {
    YEAR_MAX = 9999,
    SECONDS_IN_DAY = 86400
};

/* Whether the date exists, in the years 1 to 9999. */
bool date_is_valid(struct date date);

/* A moment outside those years gives a date that is not valid. */
struct date date_from_epoch(int64_t seconds);

/* Takes a valid date for one in UTC. */
int64_t date_to_epoch(struct date date);

static inline int date_days_before_year(int year)
{
    const int past = year - 1;
    return past * 365 + past / 4 - past / 100 + past / 400;
}

/* Month 13 gives the length of the year. */
static inline int date_days_before_month(int year, int month)
{
    static const short days[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    assert(month >= 1 && month <= 13);
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): dates are valid */
    return days[month - 1] + (leap && month > 2);
}

/* Days count from Monday 0001-01-01 as 0, so dividing by 7 gives the week and the weekday. */
static inline int date_day_number(struct date date)
{
    return date_days_before_year(date.year) + date_days_before_month(date.year, date.month) +
           date.day - 1;
}

/* The reverse. */
struct date date_of_day(int day);

/* 400 years have 146,097 days. */
static inline int date_year_of_day(int day)
{
    const int at_most_one_short = (int)((int64_t)day * 400 / 146097) + 1;
    return at_most_one_short + (day >= date_days_before_year(at_most_one_short + 1));
}

/* The number of the year's first ISO week, which is the one with 4 January. */
static inline int date_first_week(int year)
{
    return (date_days_before_year(year) + 3) / 7;
}

/* The value of `count` decimal digits, or -1 if any is something else. */
static inline int date_digits(const uint8_t *at, size_t count)
{
    int value = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_digit(at[i]))
            return -1;
        value = value * 10 + (at[i] - '0');
    }
    return value;
}

#endif
