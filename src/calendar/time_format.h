/* Reading times whose spelling the user gives in strptime(3)'s notation. */
#ifndef PFCLI_CALENDAR_TIME_FORMAT_H
#define PFCLI_CALENDAR_TIME_FORMAT_H

#include "base/error.h"
#include "calendar/timestamp.h"

/* Refuses a format that can give no date, or would give wrong hours. */
bool time_format_check(const char *format, struct error *error);

/* As timestamp_read(). A fraction and a zone may follow the time that the format describes. */
bool time_format_read(const char *format, struct text text, struct timestamp *stamp);

#endif
