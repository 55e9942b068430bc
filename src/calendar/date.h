/* Dates with a time of day, in the Gregorian calendar and in no time zone. */
#ifndef PFCLI_CALENDAR_DATE_H
#define PFCLI_CALENDAR_DATE_H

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

/* Days count from Monday 0001-01-01 as 0, so a number over 7 is a week and the rest its weekday. */
int date_day_number(struct date date);
struct date date_of_day(int day);

/* The number of the year's first ISO week, which is the one with 4 January. */
static inline int date_first_week(int year)
{
    return date_day_number((struct date){year, 1, .day = 4}) / 7;
}

/* The value of `count` decimal digits, or -1 if any is something else. */
static inline int calendar_digits(const uint8_t *at, size_t count)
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
