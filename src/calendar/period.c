#include <config.h>

#include "calendar/period.h"

#include <assert.h>

static const uint8_t name_sizes[] = {
    [PERIOD_SECOND] = 19, [PERIOD_MINUTE] = 16, [PERIOD_HOUR] = 13, [PERIOD_DAY] = 10,
    [PERIOD_WEEK] = 8,    [PERIOD_MONTH] = 7,   [PERIOD_YEAR] = 4,
};

static void put_pair(uint8_t *at, int value)
{
    at[0] = (uint8_t)('0' + value / 10);
    at[1] = (uint8_t)('0' + value % 10);
}

static void put_year(uint8_t *at, int year)
{
    put_pair(at, year / 100);
    put_pair(at + 2, year % 100);
    at[4] = '-';
}

size_t period_name(struct date date, enum period period, uint8_t name[PERIOD_NAME_MAX])
{
    if (period == PERIOD_WEEK) {
        assert(date_is_valid(date));
        /* An ISO week belongs to the year of its Thursday. */
        const int week = date_day_number(date) / 7;
        const int year = date_year_of_day(week * 7 + 3);
        put_year(name, year);
        name[5] = 'W';
        put_pair(name + 6, week - date_first_week(year) + 1);
        return name_sizes[period];
    }
    put_year(name, date.year);
    put_pair(name + 5, date.month);
    name[7] = '-';
    put_pair(name + 8, date.day);
    name[10] = 'T';
    put_pair(name + 11, date.hour);
    name[13] = name[16] = ':';
    put_pair(name + 14, date.minute);
    put_pair(name + 17, date.second);
    return name_sizes[period];
}

size_t period_coarsen(struct text finer, enum period period, uint8_t name[PERIOD_NAME_MAX])
{
    assert(finer.size >= name_sizes[period == PERIOD_WEEK ? PERIOD_DAY : period]);
    const uint8_t *at = finer.data;
    if (period != PERIOD_WEEK) {
        memcpy(name, at, name_sizes[period]);
        return name_sizes[period];
    }
    const struct date day = {date_digits(at, 4), date_digits(at + 5, 2),
                             .day = date_digits(at + 8, 2)};
    return period_name(day, period, name);
}

static enum period read_year(const uint8_t *at, int64_t *ordinal)
{
    *ordinal = date_digits(at, 4);
    return *ordinal / 100 == 19 || *ordinal / 100 == 20 ? PERIOD_YEAR : PERIOD_NONE;
}

static enum period read_week(const uint8_t *at, int64_t *ordinal)
{
    const int year = date_digits(at, 4);
    const int week = date_digits(at + 6, 2);
    *ordinal = date_first_week(year) + week - 1;
    const bool exists = year >= 1 && week >= 1 && *ordinal < date_first_week(year + 1);
    return exists ? PERIOD_WEEK : PERIOD_NONE;
}

enum period period_read(struct text name, int64_t *ordinal)
{
    const uint8_t *at = name.data;
    if (name.size == name_sizes[PERIOD_YEAR])
        return read_year(at, ordinal);
    if (name.size < 7 || at[4] != '-')
        return PERIOD_NONE;
    if (name.size == name_sizes[PERIOD_WEEK] && at[5] == 'W')
        return read_week(at, ordinal);

    struct date date = {date_digits(at, 4), date_digits(at + 5, 2), .day = 1};
    const bool has_minute = name.size == 16 && at[13] == ':';
    const bool has_hour = (name.size == 13 || has_minute) && at[10] == 'T';
    const bool has_day = (name.size == 10 || has_hour) && at[7] == '-';
    if (has_day)
        date.day = date_digits(at + 8, 2);
    if (has_hour)
        date.hour = date_digits(at + 11, 2);
    if (has_minute)
        date.minute = date_digits(at + 14, 2);
    if ((name.size != 7 && !has_day) || !date_is_valid(date))
        return PERIOD_NONE;

    if (!has_day) {
        *ordinal = (int64_t)date.year * 12 + date.month;
        return PERIOD_MONTH;
    }
    *ordinal = has_hour ? (int64_t)date_day_number(date) * 24 + date.hour : date_day_number(date);
    if (has_minute)
        *ordinal = *ordinal * 60 + date.minute;
    return has_minute ? PERIOD_MINUTE : has_hour ? PERIOD_HOUR : PERIOD_DAY;
}

struct date period_start(enum period period, int64_t ordinal)
{
    static const int seconds[] = {[PERIOD_MINUTE] = 60,
                                  [PERIOD_HOUR] = 3600,
                                  [PERIOD_DAY] = SECONDS_IN_DAY,
                                  [PERIOD_WEEK] = 7 * SECONDS_IN_DAY};
    if (period == PERIOD_YEAR)
        return (struct date){(int)ordinal, 1, .day = 1};
    if (period == PERIOD_MONTH)
        return (struct date){(int)((ordinal - 1) / 12), (int)((ordinal - 1) % 12 + 1), .day = 1};
    return date_from_epoch(date_to_epoch((struct date){1, 1, .day = 1}) +
                           ordinal * seconds[period]);
}

size_t period_name_ordinal(enum period period, int64_t ordinal, uint8_t name[PERIOD_NAME_MAX])
{
    const struct date date = period_start(period, ordinal);
    return date_is_valid(date) ? period_name(date, period, name) : 0;
}

const char *period_word(enum period period)
{
    static const char *const words[] = {
        [PERIOD_MINUTE] = "minute", [PERIOD_HOUR] = "hour",   [PERIOD_DAY] = "day",
        [PERIOD_WEEK] = "week",     [PERIOD_MONTH] = "month", [PERIOD_YEAR] = "year",
    };
    return words[period];
}

enum period period_of_word(struct text word)
{
    for (enum period period = PERIOD_MINUTE; period <= PERIOD_YEAR; period++)
        if (text_equal_caseless(word, text_of(period_word(period))))
            return period;
    return PERIOD_NONE;
}
