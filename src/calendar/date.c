/* gmtime_r and timegm take a process-wide lock and, under a "right/" TZ, count leap seconds. */
#include <config.h>

#include "calendar/date.h"

enum {
    EPOCH_DAY = 719162, /* the number of 1970-01-01 */
};

bool date_is_valid(struct date date)
{
    if (date.year < 1 || date.year > YEAR_MAX || date.month < 1 || date.month > 12)
        return false;
    const int length = date_days_before_month(date.year, date.month + 1) -
                       date_days_before_month(date.year, date.month);
    return date.day >= 1 && date.day <= length && date.hour >= 0 && date.hour <= 23 &&
           date.minute >= 0 && date.minute <= 59 && date.second >= 0 && date.second <= 59;
}

struct date date_from_epoch(int64_t seconds)
{
    const int64_t first = (int64_t)-EPOCH_DAY * SECONDS_IN_DAY;
    if (seconds < first ||
        seconds >= first + (int64_t)date_days_before_year(YEAR_MAX + 1) * SECONDS_IN_DAY)
        return (struct date){0};
    const uint64_t since_first = (uint64_t)(seconds - first);
    const int day = (int)(since_first / SECONDS_IN_DAY);
    const int year = date_year_of_day(day);
    const int day_of_year = day - date_days_before_year(year);
    int month = day_of_year / 32 + 1;
    month += day_of_year >= date_days_before_month(year, month + 1);
    const int clock = (int)(since_first % SECONDS_IN_DAY);
    return (struct date){
        year,         month,           day_of_year - date_days_before_month(year, month) + 1,
        clock / 3600, clock / 60 % 60, clock % 60};
}

struct date date_of_day(int day)
{
    return date_from_epoch((int64_t)(day - EPOCH_DAY) * SECONDS_IN_DAY);
}

int64_t date_to_epoch(struct date date)
{
    const int clock = (date.hour * 60 + date.minute) * 60 + date.second;
    return (int64_t)(date_day_number(date) - EPOCH_DAY) * SECONDS_IN_DAY + clock;
}
