/* Reading times, with the C library's calendar as the judge of their buckets. */
#include <config.h>

#include <time.h>

#include "../unit/check.h"
#include "calendar/timestamp.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_bucket(struct date date, enum period period, const char *expected)
{
    uint8_t name[BUCKET_NAME_MAX];
    const struct text found = {name, calendar_name_bucket(date, period, name)};
    int64_t ordinal;
    CHECK(text_equal(found, text_of(expected)));
    CHECK(calendar_read_bucket(found, &ordinal) == period);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct timestamp stamp;
    if (!timestamp_read((struct text){data, size}, &stamp))
        return 0;
    const struct date date = stamp.date;
    struct tm time = {.tm_year = date.year - 1900,
                      .tm_mon = date.month - 1,
                      .tm_mday = date.day,
                      .tm_hour = date.hour};
    timegm(&time);
    const bool exists = date.year >= 1 && time.tm_mon == date.month - 1 &&
                        time.tm_mday == date.day && time.tm_hour == date.hour;
    CHECK(calendar_is_valid(date) == exists);
    /* strftime() does not pad earlier years. */
    if (!exists || date.year <= 1000)
        return 0;

    char expected[32];
    strftime(expected, sizeof expected, "%Y-%m-%dT%H", &time);
    check_bucket(date, PERIOD_HOUR, expected);
    strftime(expected, sizeof expected, "%Y-%m-%d", &time);
    check_bucket(date, PERIOD_DAY, expected);
    strftime(expected, sizeof expected, "%G-W%V", &time);
    check_bucket(date, PERIOD_WEEK, expected);
    strftime(expected, sizeof expected, "%Y-%m", &time);
    check_bucket(date, PERIOD_MONTH, expected);
    return 0;
}
