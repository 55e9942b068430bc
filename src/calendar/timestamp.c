#include <config.h>

#include "calendar/timestamp.h"

struct reader {
    const uint8_t *start;
    const uint8_t *at;
    const uint8_t *end;
};

static inline bool take(struct reader *reader, uint8_t byte)
{
    const bool found = reader->at < reader->end && *reader->at == byte;
    reader->at += found;
    return found;
}

static inline size_t skip_between(struct reader *reader, uint8_t lowest, uint8_t highest)
{
    const uint8_t *start = reader->at;
    while (reader->at < reader->end && *reader->at >= lowest && *reader->at <= highest)
        reader->at++;
    return (size_t)(reader->at - start);
}

/* One or two digits; -1 if there is none. */
static inline int take_small_number(struct reader *reader)
{
    if (reader->at == reader->end || !is_digit(*reader->at))
        return -1;
    const int first = *reader->at++ - '0';
    return reader->at < reader->end && is_digit(*reader->at) ? first * 10 + (*reader->at++ - '0')
                                                             : first;
}

static inline void skip_fraction(struct reader *reader)
{
    if (take(reader, '.') || take(reader, ','))
        skip_between(reader, '0', '9');
}

static size_t place_of(struct reader reader)
{
    return (size_t)(reader.at - reader.start);
}

static bool take_offset(struct reader *reader, struct timestamp *stamp)
{
    const int sign = take(reader, '-') ? -1 : 1;
    if (sign > 0 && !take(reader, '+'))
        return true;
    const int hours = take_small_number(reader);
    take(reader, ':');
    const int minutes = take_small_number(reader);
    stamp->has_offset = true;
    stamp->offset = sign * (hours * 60 + (minutes < 0 ? 0 : minutes));
    /* PostgreSQL gives the seconds of old offsets. */
    skip_between(reader, '0', ':');
    take(reader, ' ');
    return hours >= 0;
}

/* What follows the hour changes no bucket. AM and PM would, and are too short for a zone's name. */
static bool read_rest_of_time(struct reader reader, struct timestamp *stamp)
{
    stamp->loose_start = place_of(reader);
    take(&reader, ':');
    const int minute = take_small_number(&reader);
    take(&reader, ':');
    const int second = take_small_number(&reader);
    stamp->date.minute = minute < 0 ? 0 : minute;
    stamp->date.second = second < 0 ? 0 : second;
    skip_between(&reader, '0', ':');
    skip_fraction(&reader);
    stamp->loose_end = place_of(reader);
    take(&reader, ' ');
    if (!take_offset(&reader, stamp))
        return false;
    const struct text zone = {reader.at, (size_t)(reader.end - reader.at)};
    if (zone.size == 0)
        return true;
    if (text_equal_caseless(zone, text_of("Z")) || text_equal(zone, text_of("UTC")) ||
        text_equal(zone, text_of("GMT")))
        return stamp->has_offset = true;
    return skip_between(&reader, 'A', 'Z') >= 3 && reader.at == reader.end;
}

static inline int month_of_name(const uint8_t *at)
{
    static const char names[12][4] = {"jan", "feb", "mar", "apr", "may", "jun",
                                      "jul", "aug", "sep", "oct", "nov", "dec"};
    /* The sum of a name's last two letters tells it from the others. */
    static const uint8_t months[32] = {[15] = 1, [7] = 2,  [19] = 3, [2] = 4,   [26] = 5, [3] = 6,
                                       [1] = 7,  [28] = 8, [21] = 9, [23] = 10, [5] = 11, [8] = 12};
    const int month = months[(at[1] + at[2]) % 32];
    for (size_t i = 0; month && i < 3; i++)
        if ((at[i] | 0x20) != names[month - 1][i])
            return 0;
    return month;
}

static bool read_log_time(struct reader reader, struct timestamp *stamp)
{
    const uint8_t *at = reader.at;
    stamp->date = (struct date){calendar_digits(at + 7, 4), month_of_name(at + 3),
                                calendar_digits(at, 2), .hour = calendar_digits(at + 12, 2)};
    reader.at += strlen("03/Nov/2026:14");
    return at[6] == '/' && (at[11] == ':' || at[11] == ' ') && at[14] == ':' &&
           read_rest_of_time(reader, stamp);
}

static bool read_time_of_day(struct reader reader, struct timestamp *stamp)
{
    if (reader.at == reader.end)
        return true;
    if (!take(&reader, 'T') && !take(&reader, 't') && !skip_between(&reader, ' ', ' '))
        return false;
    stamp->date.hour = take_small_number(&reader);
    return read_rest_of_time(reader, stamp);
}

static bool read_year_first(struct reader reader, struct timestamp *stamp)
{
    stamp->date.year = calendar_digits(reader.at - 4, 4);
    const uint8_t separator = take(&reader, '/') ? '/' : '-';
    if (separator == '-' && !take(&reader, '-'))
        return false;
    stamp->date.month = take_small_number(&reader);
    if (!take(&reader, separator))
        return false;
    stamp->date.day = take_small_number(&reader);
    return read_time_of_day(reader, stamp);
}

static struct date date_of_digits(const uint8_t *digits)
{
    return (struct date){calendar_digits(digits, 4), calendar_digits(digits + 4, 2),
                         .day = calendar_digits(digits + 6, 2)};
}

static enum ten_digits judge_ten_digits(const uint8_t *digits)
{
    struct date spelled = date_of_digits(digits);
    spelled.hour = calendar_digits(digits + 8, 2);
    return spelled.year / 100 == 20 && calendar_is_valid(spelled) ? TEN_DIGITS_MAYBE_HOUR
                                                                  : TEN_DIGITS_EPOCH;
}

/* An hour is a whole number of hundreds of seconds, so the first 8 digits tell it. */
static bool read_epoch(const uint8_t *digits, struct reader after, struct timestamp *stamp)
{
    stamp->date = calendar_from_epoch((int64_t)calendar_digits(digits, 8) * 100 +
                                      calendar_digits(digits + 8, 2));
    stamp->has_offset = true;
    if (after.at - digits == 10)
        stamp->ten_digits = after.at == after.end ? judge_ten_digits(digits) : TEN_DIGITS_EPOCH;
    skip_fraction(&after);
    stamp->loose_start = (size_t)(digits - after.start) + 8;
    stamp->loose_end = place_of(after);
    return after.at == after.end;
}

bool timestamp_read(struct text text, struct timestamp *stamp)
{
    struct reader reader = {text.data, text.data, text.data + text.size};
    *stamp = (struct timestamp){0};
    /* Splitting an access log on blanks leaves the time with one bracket. */
    if (take(&reader, '[') && reader.end[-1] == ']')
        reader.end--;
    const uint8_t *start = reader.at;
    if (reader.end - start > (ptrdiff_t)strlen("03/Nov/2026:14") && start[2] == '/')
        return read_log_time(reader, stamp);

    switch (skip_between(&reader, '0', '9')) {
    case 4:
        return read_year_first(reader, stamp);
    case 8:
        stamp->date = date_of_digits(start);
        return read_time_of_day(reader, stamp);
    case 10:
    case 13:
        return read_epoch(start, reader, stamp);
    default:
        return false;
    }
}
