/* The parts that a time may be spelled with, and the date that they make together. */
#ifndef PFCLI_CALENDAR_TIME_PARTS_H
#define PFCLI_CALENDAR_TIME_PARTS_H

#include "calendar/period.h"

enum time_part {
    TIME_YEAR = 1 << 0,
    TIME_CENTURY = 1 << 1,
    TIME_SHORT_YEAR = 1 << 2,
    TIME_ISO_YEAR = 1 << 3,
    TIME_SHORT_ISO_YEAR = 1 << 4,
    TIME_MONTH = 1 << 5,
    TIME_DAY = 1 << 6,
    TIME_DAY_OF_YEAR = 1 << 7,
    TIME_ISO_WEEK = 1 << 8,
    TIME_MONDAY_WEEK = 1 << 9,
    TIME_SUNDAY_WEEK = 1 << 10,
    TIME_WEEKDAY = 1 << 11,
    TIME_HOUR = 1 << 12,
    TIME_HOUR_OF_12 = 1 << 13,
    TIME_HALF_OF_DAY = 1 << 14,
    TIME_MINUTE = 1 << 15,
    TIME_SECOND = 1 << 16,
    TIME_FRACTION = 1 << 17,
    TIME_EPOCH = 1 << 18,
    TIME_OFFSET = 1 << 19,
    TIME_ZONE = 1 << 20,

    TIME_DATE_PARTS = TIME_HOUR - 1,
    TIME_CLOCK_PARTS = TIME_FRACTION - TIME_HOUR,
    TIME_HOURS = TIME_HOUR | TIME_HOUR_OF_12,
    TIME_YEARS = TIME_YEAR | TIME_SHORT_YEAR,
    TIME_ISO_YEARS = TIME_ISO_YEAR | TIME_SHORT_ISO_YEAR,
};

struct time_parts {
    unsigned given; /* bits of enum time_part */
    /* By the place of each bit, and 0 unless given. AM is 1 and PM 2; Sunday is 0 or 7. */
    int values[21];
};
_Static_assert(TIME_ZONE == 1 << 20, "each part has a value");

static inline void time_parts_set(struct time_parts *parts, enum time_part part, int value)
{
    parts->values[__builtin_ctz(part)] = value;
}

/* Why such parts make no certain time, or NULL. */
const char *time_parts_fault(unsigned given);

/* The period that the finest part names. */
enum period time_parts_grain(unsigned given);

/* For parts with no fault and no epoch. The date is not valid if the year has no such day. */
struct date time_parts_date(const struct time_parts *parts);

#endif
