/* Holds the calendar against the C library's, day by day. */
#include <config.h>

#include <time.h>

#include "calendar/period.h"
#include "check.h"

struct named_period {
    char name[64];
    int64_t ordinal;
};

static struct tm library_time(int64_t seconds)
{
    const time_t time = (time_t)seconds;
    struct tm fields;
    CHECK(gmtime_r(&time, &fields));
    return fields;
}

static int64_t start_of_year(int year)
{
    struct tm fields = {.tm_year = year - 1900, .tm_mday = 1};
    return timegm(&fields);
}

static struct date date_of(const struct tm *time)
{
    return (struct date){time->tm_year + 1900, time->tm_mon + 1, time->tm_mday,
                         time->tm_hour,        time->tm_min,     time->tm_sec};
}

static struct named_period library_period(const struct tm *time, enum period period)
{
    struct named_period named = {{0}, 0};
    char spelled[32];
    if (period == PERIOD_WEEK)
        strftime(spelled, sizeof spelled, "%G-W%V", time);
    else if (period == PERIOD_MONTH)
        strftime(spelled, sizeof spelled, "%Y-%m", time);
    else if (period == PERIOD_YEAR)
        strftime(spelled, sizeof spelled, "%Y", time);
    else if (period == PERIOD_MINUTE)
        strftime(spelled, sizeof spelled, "%Y-%m-%dT%H:%M", time);
    else if (period == PERIOD_DAY)
        strftime(spelled, sizeof spelled, "%Y-%m-%d", time);
    else
        strftime(spelled, sizeof spelled, "%Y-%m-%dT%H", time);

    /* Libraries differ on whether years have leading zeros. */
    char *rest;
    const long year = strtol(spelled, &rest, 10);
    snprintf(named.name, sizeof named.name, "%04ld%s", year, rest);
    return named;
}

static struct named_period checked_period(int64_t seconds, enum period period)
{
    const struct tm time = library_time(seconds);
    struct named_period named = library_period(&time, period);
    uint8_t name[PERIOD_NAME_MAX];
    const struct text ours = {name, period_name(date_of(&time), period, name)};
    CHECK(text_equal(ours, text_of(named.name)));
    CHECK(period_read(ours, &named.ordinal) == period);
    return named;
}

static void test_periods(enum period period, int first_year, int last_year)
{
    const int64_t step = period == PERIOD_MINUTE ? 60
                         : period == PERIOD_HOUR ? 3600
                                                 : SECONDS_IN_DAY;
    const int64_t start = start_of_year(first_year);
    const int64_t end = start_of_year(last_year + 1);
    struct named_period previous = checked_period(start, period);
    for (int64_t seconds = start + step; seconds < end; seconds += step) {
        const struct named_period named = checked_period(seconds, period);
        CHECK(named.ordinal == previous.ordinal + (strcmp(named.name, previous.name) != 0));
        previous = named;
    }
}

static void check_epoch(int64_t seconds)
{
    const struct tm time = library_time(seconds);
    const struct date expected = date_of(&time);
    const struct date got = date_from_epoch(seconds);
    CHECK(got.year == expected.year && got.month == expected.month && got.day == expected.day &&
          got.hour == expected.hour && got.minute == expected.minute &&
          got.second == expected.second);
    CHECK(date_to_epoch(got) == seconds);
}

static void test_every_ten_digit_epoch_day(void)
{
    uint64_t seed = 1;
    for (int64_t day = 0; day <= INT64_C(9999999999); day += SECONDS_IN_DAY) {
        check_epoch(day);
        check_epoch(day + random_below(&seed, SECONDS_IN_DAY));
        check_epoch(day + SECONDS_IN_DAY - 1);
    }
}

/* timegm() moves a day that does not exist into another month. */
static void test_validity(int year)
{
    for (int month = 0; month <= 13; month++) {
        for (int day = 0; day <= 32; day++) {
            struct tm time = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
            timegm(&time);
            const bool exists = time.tm_mon == month - 1 && time.tm_mday == day;
            CHECK(date_is_valid((struct date){year, month, .day = day}) == exists);
        }
    }
}

static void test_other_names_are_no_periods(void)
{
    static const char *const names[] = {
        "",           "8080",          "2026-1",        "2026-13",       "2026-00",
        "0000-01",    "2026-11-",      "2026-11-3",     "2026-02-29",    "2026/11/03",
        "2026-11-0x", "2026-11-03T24", "2026-11-03 14", "2026-11-03T1",  "2026-11-03T14:60",
        "2026-W00",   "2025-W53",      "2026-W54",      "2026-w45",      "202x-W45",
        "2026-W4x",   "-026-11",       "2026-11x03",    "2026-11-03T-1",
    };
    int64_t ordinal;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        CHECK(period_read(text_of(names[i]), &ordinal) == PERIOD_NONE);
}

int main(void)
{
    /* Under a "right/" zone the library would count leap seconds. */
    CHECK(setenv("TZ", "UTC0", 1) == 0);
    tzset();

    for (enum period period = PERIOD_HOUR; period <= PERIOD_MONTH; period++) {
        test_periods(period, 1, 2);
        /* The calendar repeats every 400 years. */
        test_periods(period, 1999, period == PERIOD_HOUR ? 2004 : 2400);
        test_periods(period, 9998, 9999);
    }
    test_periods(PERIOD_MINUTE, 2024, 2024);
    test_periods(PERIOD_YEAR, 1900, 2099);
    check_epoch(start_of_year(1));
    check_epoch(-1);
    check_epoch(start_of_year(YEAR_MAX + 1) - 1);
    CHECK(!date_is_valid(date_from_epoch(start_of_year(1) - 1)));
    CHECK(!date_is_valid(date_from_epoch(start_of_year(YEAR_MAX + 1))));
    test_every_ten_digit_epoch_day();
    for (int year = 2000; year < 2400; year++)
        test_validity(year);
    test_other_names_are_no_periods();
    return 0;
}
