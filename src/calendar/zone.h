/* The time zone of --time-zone, or else the local one. The C library has one for the whole
   process. */
#ifndef PFCLI_CALENDAR_ZONE_H
#define PFCLI_CALENDAR_ZONE_H

#include <stdint.h>

#include "base/error.h"

/* Some moments, in seconds since 1970, that share their offset. */
struct zone_stretch {
    int64_t start;
    int64_t end;
    int offset; /* seconds east of UTC */
};

/* Takes a name from the tz database. Call it before there are other threads. */
bool zone_choose(const char *name, struct error *error);

bool zone_is_chosen(void);

/* A stretch that holds the moment, which is in the years 0 to 10000. Any thread may ask. */
struct zone_stretch zone_stretch_at(int64_t moment);

#endif
