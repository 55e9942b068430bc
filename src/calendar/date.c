/* gmtime_r and timegm take a process-wide lock and, under a "right/" TZ, count leap seconds. */
#include <config.h>

#include "calendar/date.h"

#include <assert.h>

enum {
    EPOCH_DAY = 719162, /* the number of 1970-01-01 */
    DAYS_IN_400_YEARS = 146097
};

static int days_before_year(int year)
{
    const int past = year - 1;
    return past * 365 + past / 4 - past / 100 + past / 400;
}

/* Month 13 gives the length of the year. */
static int days_before_month(int year, int month)
{
    static const short days[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    assert(month >= 1 && month <= 13);
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): dates are valid */
    return days[month - 1] + (leap && month > 2);
}

int date_day_number(struct date date)
{
    return days_before_year(date.year) + days_before_month(date.year, date.month) + date.day - 1;
}

static int year_of_day(int day)
{
    const int at_most_one_short = (int)((int64_t)day * 400 / DAYS_IN_400_YEARS) + 1;
    return at_most_one_short + (day >= days_before_year(at_most_one_short + 1));
}

bool date_is_valid(struct date date)
{
    if (date.year < 1 || date.year > YEAR_MAX || date.month < 1 || date.month > 12)
        return false;
    const int length =
        days_before_month(date.year, date.month + 1) - days_before_month(date.year, date.month);
    return date.day >= 1 && date.day <= length && date.hour >= 0 && date.hour <= 23 &&
           date.minute >= 0 && date.minute <= 59 && date.second >= 0 && date.second <= 59;
}

struct date date_from_epoch(int64_t seconds)
{
    const int64_t first = (int64_t)-EPOCH_DAY * SECONDS_IN_DAY;
    if (seconds < first ||
        seconds >= first + (int64_t)days_before_year(YEAR_MAX + 1) * SECONDS_IN_DAY)
        return (struct date){0};
    const uint64_t since_first = (uint64_t)(seconds - first);
    const int day = (int)(since_first / SECONDS_IN_DAY);
    const int year = year_of_day(day);
    const int day_of_year = day - days_before_year(year);
    int month = day_of_year / 32 + 1;
    month += day_of_year >= days_before_month(year, month + 1);
    const int clock = (int)(since_first % SECONDS_IN_DAY);
    return (struct date){
        year,         month,           day_of_year - days_before_month(year, month) + 1,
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
