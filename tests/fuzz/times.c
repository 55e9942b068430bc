/* Reading times, with the C library's calendar as the judge of their periods and zones. */
#include <config.h>

#include <time.h>

#include "../unit/check.h"
#include "calendar/time_format.h"
#include "calendar/zone.h"
#include "modifiers/modifier.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_period(struct date date, enum period period, const char *expected)
{
    uint8_t name[PERIOD_NAME_MAX];
    const struct text found = {name, period_name(date, period, name)};
    int64_t ordinal;
    CHECK(text_equal(found, text_of(expected)));
    CHECK(period_read(found, &ordinal) == period);
}

static void check_time(struct text text)
{
    struct timestamp stamp;
    if (!timestamp_read(text, &stamp))
        return;
    const struct date date = stamp.date;
    struct tm time = {.tm_year = date.year - 1900,
                      .tm_mon = date.month - 1,
                      .tm_mday = date.day,
                      .tm_hour = date.hour,
                      .tm_min = date.minute,
                      .tm_sec = date.second};
    timegm(&time);
    const bool exists = date.year >= 1 && time.tm_mon == date.month - 1 &&
                        time.tm_mday == date.day && time.tm_hour == date.hour &&
                        time.tm_min == date.minute && time.tm_sec == date.second;
    CHECK(date_is_valid(date) == exists);
    /* strftime() does not pad earlier years. */
    if (!exists || date.year <= 1000)
        return;

    char expected[32];
    strftime(expected, sizeof expected, "%Y-%m-%dT%H", &time);
    check_period(date, PERIOD_HOUR, expected);
    strftime(expected, sizeof expected, "%Y-%m-%d", &time);
    check_period(date, PERIOD_DAY, expected);
    strftime(expected, sizeof expected, "%G-W%V", &time);
    check_period(date, PERIOD_WEEK, expected);
    strftime(expected, sizeof expected, "%Y-%m", &time);
    check_period(date, PERIOD_MONTH, expected);
    strftime(expected, sizeof expected, "%Y-%m-%dT%H:%M", &time);
    check_period(date, PERIOD_MINUTE, expected);

    const time_t moment = timegm(&time);
    CHECK(date_to_epoch(date) == moment);
    CHECK(zone_stretch_at(moment).offset == localtime_r(&moment, &time)->tm_gmtoff);
}

static struct text apply(struct modifier_use *use, struct text time)
{
    return time.size && use->modifier->apply(use, &time) ? time : text_of("");
}

/* The second time must get the same name after the first as it gets alone. */
static void check_cache(const struct modifier *modifier, struct time_settings settings,
                        struct text first, struct text second)
{
    struct arena arena = {0};
    struct modifier_use use = {.modifier = modifier,
                               .arena = &arena,
                               .cache = calloc(1, modifier->cache_size),
                               .time = settings};
    CHECK(use.cache);
    first = arena_copy(&arena, first);
    second = arena_copy(&arena, second);
    const struct text alone = apply(&use, second);
    memset(use.cache, 0, modifier->cache_size);
    apply(&use, first);
    CHECK(text_equal(apply(&use, second), alone));
    free(use.cache);
    arena_free(&arena);
}

/* The input is a time, then | and a neighbour of that time, then perhaps | and their format. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bool has_zone;
    struct error error;
    has_zone = has_zone || zone_choose("America/St_Johns", &error);
    CHECK(has_zone);

    struct text rest = {data, size};
    struct text first;
    struct text second;
    text_split(&rest, '|', &first);
    text_split(&rest, '|', &second);
    check_time(first);
    if (first.size == 0 || second.size == 0)
        return 0;

    struct buffer format = {0};
    buffer_append(&format, rest);
    time_format_check(buffer_string(&format), &error);
    struct time_settings settings = {.format = rest.size ? buffer_string(&format) : NULL,
                                     .limit = {2026, 11, 3, 14, 5, 9}};
    for (int is_moved = 0; is_moved <= 1; is_moved++) {
        settings.has_zone = is_moved;
        check_cache(modifier_for_comparing(PERIOD_SECOND), settings, first, second);
        check_cache(modifier_for_comparing(PERIOD_NONE), settings, first, second);
        check_cache(modifier_find(text_of("minute")), settings, first, second);
        check_cache(modifier_find(text_of("hour")), settings, first, second);
        check_cache(modifier_find(text_of("day")), settings, first, second);
    }
    buffer_free(&format);
    return 0;
}
