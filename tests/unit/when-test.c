/* Instants at fixed values of now. The moments and the expected names are GNU date's. */
#include <config.h>

#include "calendar/when.h"
#include "calendar/zone.h"
#include "check.h"

static struct when read_at(int64_t now, const char *text)
{
    struct when when;
    struct error error;
    CHECK(when_read(&when, text_of(text), now, &error));
    return when;
}

static int order_of(int64_t now, const char *text, const char *value)
{
    const struct when when = read_at(now, text);
    int order;
    CHECK(when_compare(&when, text_of(value), &order));
    return order;
}

static bool is_in(int64_t now, const char *text, const char *period_name)
{
    const struct when when = read_at(now, text);
    int64_t ordinal;
    uint8_t name[PERIOD_NAME_MAX];
    const enum period period = period_read(text_of(period_name), &ordinal);
    return text_equal((struct text){name, when_name(&when, period, name)}, text_of(period_name)) &&
           when_matches(&when, text_of(period_name));
}

static void check_midnight_and_weeks(void)
{
    const int64_t new_year = 1798758000; /* Friday 2027-01-01T00:00+01:00 */
    CHECK(is_in(new_year, "now", "2027-01-01"));
    CHECK(is_in(new_year, "now", "2027"));
    CHECK(is_in(new_year, "now", "2026-W53"));
    CHECK(is_in(new_year, "now-1min", "2026-12-31T23:59"));
    CHECK(is_in(new_year - 1, "now", "2026-12-31"));
    CHECK(is_in(new_year - 1, "now", "2026-12"));
    CHECK(is_in(new_year - 1, "now-1d", "2026-12-30"));
    CHECK(order_of(new_year, "now", "2026-12-31") < 0);
    CHECK(order_of(new_year - 1, "now", "2027-01-01") > 0);

    const int64_t monday = new_year + 3 * SECONDS_IN_DAY;
    CHECK(is_in(monday, "now", "2027-W01"));
    CHECK(is_in(monday - 1, "now", "2026-W53"));
    CHECK(is_in(monday, "now-1w", "2026-W53"));
    CHECK(is_in(monday, "now-2w", "2026-W52"));
    CHECK(is_in(0, "2024-12-29T23:00Z", "2025-W01"));
    CHECK(order_of(0, "1968-W01", "1968-01-07") == 0);
}

static void check_short_day(void)
{
    const int64_t now = 1774823400; /* 2026-03-30T00:30+02:00 */
    CHECK(is_in(now, "now-1d", "2026-03-29"));
    CHECK(is_in(now, "now-1d", "2026-03-29T00"));
    CHECK(is_in(now, "now-1w", "2026-W13"));
    CHECK(is_in(now, "now-24h", "2026-03-28T23"));
    CHECK(order_of(now, "now-1d", "2026-03-28T22:30:00Z") == 0);
    CHECK(order_of(now, "now-1d", "2026-03-28 23:30:00") == 0);
}

static void check_long_day(void)
{
    const int64_t now = 1792967400; /* 2026-10-25T23:30+01:00 */
    CHECK(is_in(now, "now-1d", "2026-10-24"));
    CHECK(is_in(now, "now-1w", "2026-W42"));
    CHECK(is_in(now, "now-24h", "2026-10-25"));
    CHECK(is_in(now, "now-22h", "2026-10-25T02:30"));
    CHECK(is_in(now, "now-21h", "2026-10-25T02:30"));
    CHECK(order_of(now, "now-21h", "2026-10-25T02:45:00+02:00") < 0);
    CHECK(order_of(now, "now-22h", "2026-10-25T02:15:00+01:00") > 0);
}

int main(void)
{
    struct error error;
    CHECK(zone_choose("Europe/Paris", &error));
    check_midnight_and_weeks();
    check_short_day();
    check_long_day();
    return 0;
}
