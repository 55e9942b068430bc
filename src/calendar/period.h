/* Time buckets and their names: 2026-11-03T14:05, 2026-11-03T14, 2026-11-03, 2026-W45 (ISO),
   2026-11 and 2026. There are no time zones here. */
#ifndef PFCLI_CALENDAR_PERIOD_H
#define PFCLI_CALENDAR_PERIOD_H

#include "base/text.h"

enum period {
    PERIOD_NONE,
    PERIOD_SECOND, /* for comparing times; no key or name is read as one */
    PERIOD_MINUTE,
    PERIOD_HOUR,
    PERIOD_DAY,
    PERIOD_WEEK,
    PERIOD_MONTH,
    PERIOD_YEAR,
};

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
    SECONDS_IN_DAY = 86400,
    PERIOD_NAME_MAX = sizeof "2026-11-03T14:05:09" - 1
};

/* Whether the date exists, in the years 1 to 9999. */
bool date_is_valid(struct date date);

/* A moment outside those years gives a date that is not valid. */
struct date date_from_epoch(int64_t seconds);

/* Takes a valid date for one in UTC. */
int64_t date_to_epoch(struct date date);

/* Writes the name of a valid date's bucket, with no NUL. Returns its size. */
size_t period_name(struct date date, enum period period, uint8_t name[PERIOD_NAME_MAX]);

/* Reads a bucket's name; consecutive buckets get consecutive ordinals.
   Returns PERIOD_NONE for any other text, and for four digits that start with neither 19 nor 20. */
enum period period_read(struct text name, int64_t *ordinal);

static inline enum period period_of_name(struct text name)
{
    int64_t ordinal;
    return period_read(name, &ordinal);
}

/* The reverse of period_read(). Returns 0 outside the years 1 to 9999. */
size_t period_name_ordinal(enum period period, int64_t ordinal, uint8_t name[PERIOD_NAME_MAX]);

/* "minute" to "year", and back in any case. Any other word is PERIOD_NONE. */
const char *period_word(enum period period);
enum period period_of_word(struct text word);

/* Whether each period of the first kind lies within one of the second. */
static inline bool period_can_make(enum period held, enum period wanted)
{
    return held == wanted || (held < wanted && held != PERIOD_WEEK);
}

/* Names the coarser bucket that holds a valid one, which can make it. Returns the name's size. */
size_t period_coarsen(struct text bucket, enum period period, uint8_t name[PERIOD_NAME_MAX]);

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
