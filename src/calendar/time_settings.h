/* What reading a time needs to know beside its text. */
#ifndef PFCLI_CALENDAR_TIME_SETTINGS_H
#define PFCLI_CALENDAR_TIME_SETTINGS_H

#include "calendar/period.h"

struct time_settings {
    const char *format;  /* for calendar/time_format.h, or NULL */
    bool has_own_format; /* the input's format gave it, not --time-format */
    bool has_zone;       /* chosen through calendar/zone.h */
    struct date limit;   /* a time that lacks its year is no later than this */
};

#endif
