/* Reading times whose spelling is given in the notation of strftime(3), as in the C locale, with
   date(1)'s %N for a fraction. strptime() is not used: each C library drops other conversions
   without a word, such as weeks, zones or the PM after %T. */
#ifndef PFCLI_CALENDAR_TIME_FORMAT_H
#define PFCLI_CALENDAR_TIME_FORMAT_H

#include "base/buffer.h"
#include "base/error.h"
#include "calendar/timestamp.h"

/* What conversions give, as bits. */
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
};

/* Refuses a format that can give no date, or might give a wrong one. */
bool time_format_check(const char *format, struct error *error);

/* The parts that any format gives. An epoch counts as all those of a date and a clock too. */
unsigned time_format_parts(const char *format);

/* Appends how the times that strftime() writes start, with 0 for a digit and _ for any byte, up to
   where their width varies. Returns the rest of the format. */
const char *time_format_draw(const char *format, struct buffer *picture);

/* As timestamp_read(). A fraction may follow the seconds, and a zone the whole time. A week with
   no day stands for its first. No time fits a format that gives no certain date. */
bool time_format_read(const char *format, struct text text, struct timestamp *stamp);

#endif
