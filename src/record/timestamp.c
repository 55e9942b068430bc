#include <config.h>

#include "record/timestamp.h"

struct reader {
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

/* What follows the hour changes no bucket. AM and PM would, and are too short for a zone's name. */
static bool is_rest_of_time(struct reader reader)
{
    skip_between(&reader, '0', ':');
    skip_fraction(&reader);
    take(&reader, ' ');
    if (take(&reader, '+') || take(&reader, '-')) {
        skip_between(&reader, '0', ':');
        take(&reader, ' ');
    }
    if (reader.at == reader.end || take(&reader, 'Z') || take(&reader, 'z'))
        return reader.at == reader.end;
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

/* These return where the telling part ends, or NULL. */

static const uint8_t *read_log_time(struct reader reader, struct date *date)
{
    const uint8_t *at = reader.at;
    *date = (struct date){calendar_digits(at + 7, 4), month_of_name(at + 3), calendar_digits(at, 2),
                          calendar_digits(at + 12, 2)};
    reader.at += strlen("03/Nov/2026:14");
    return at[6] == '/' && (at[11] == ':' || at[11] == ' ') && at[14] == ':' &&
                   is_rest_of_time(reader)
               ? reader.at
               : NULL;
}

static const uint8_t *read_time_of_day(struct reader reader, struct date *date)
{
    if (reader.at == reader.end)
        return reader.at;
    if (!take(&reader, 'T') && !take(&reader, 't') && !skip_between(&reader, ' ', ' '))
        return NULL;
    date->hour = take_small_number(&reader);
    return is_rest_of_time(reader) ? reader.at : NULL;
}

static const uint8_t *read_year_first(struct reader reader, struct date *date)
{
    *date = (struct date){.year = calendar_digits(reader.at - 4, 4)};
    const uint8_t separator = take(&reader, '/') ? '/' : '-';
    if (separator == '-' && !take(&reader, '-'))
        return NULL;
    date->month = take_small_number(&reader);
    if (!take(&reader, separator))
        return NULL;
    date->day = take_small_number(&reader);
    return read_time_of_day(reader, date);
}

/* An hour is a whole number of hundreds of seconds, so the first 8 digits tell it. */
static const uint8_t *read_epoch(const uint8_t *digits, struct reader after, struct date *date)
{
    *date = calendar_from_epoch((int64_t)calendar_digits(digits, 8) * 100);
    skip_fraction(&after);
    return after.at == after.end ? digits + 8 : NULL;
}

static const uint8_t *read_any(struct reader reader, struct date *date)
{
    const uint8_t *start = reader.at;
    if (reader.end - start > (ptrdiff_t)strlen("03/Nov/2026:14") && start[2] == '/')
        return read_log_time(reader, date);

    switch (skip_between(&reader, '0', '9')) {
    case 4:
        return read_year_first(reader, date);
    case 8:
        *date = (struct date){calendar_digits(start, 4), calendar_digits(start + 4, 2),
                              calendar_digits(start + 6, 2), 0};
        return read_time_of_day(reader, date);
    case 10:
    case 13:
        return read_epoch(start, reader, date);
    default:
        return NULL;
    }
}

size_t timestamp_read(struct text text, struct date *date)
{
    struct reader reader = {text.data, text.data + text.size};
    /* Splitting an access log on blanks leaves the time with one bracket. */
    if (take(&reader, '[') && reader.end[-1] == ']')
        reader.end--;
    const uint8_t *telling_end = read_any(reader, date);
    return telling_end ? (size_t)(telling_end - text.data) : 0;
}
