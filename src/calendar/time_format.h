/* Reading times whose spelling is given in the notation of strftime(3), as in the C locale, with
   date(1)'s %N for a fraction. strptime() is not used: each C library drops other conversions
   without a word, such as weeks, zones or the PM after %T. */
#ifndef PFCLI_CALENDAR_TIME_FORMAT_H
#define PFCLI_CALENDAR_TIME_FORMAT_H

#include "base/buffer.h"
#include "base/error.h"
#include "calendar/time_parts.h"
#include "calendar/timestamp.h"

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

/* For a date in digits, such as 03/11/2026 2:05 PM: appends a format for each order of day, month
   and year in which it is valid, as in '%d/%m/%Y' or '%m/%d/%Y'. Returns whether there is any. */
bool time_format_guess(struct text time, struct buffer *formats);

#endif
