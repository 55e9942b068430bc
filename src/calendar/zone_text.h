/* The zones that times are written with. Each function adds what it finds to the stamp, and fails
   on an offset that cannot be or that contradicts an earlier one. */
#ifndef PFCLI_CALENDAR_ZONE_TEXT_H
#define PFCLI_CALENDAR_ZONE_TEXT_H

#include "calendar/scan.h"
#include "calendar/timestamp.h"

/* Takes Z, +01:00, GMT+1 or the like. Other names than UTC's give no offset, since many stand for
   several zones. */
bool zone_text_take(struct scan *scan, bool may_be_named, struct timestamp *stamp);

/* Looks for UTC or an offset in free text, such as "(Paris, GMT+1)". */
bool zone_text_read_remark(struct text text, struct timestamp *stamp);

/* Reads all that follows a time of day: a zone, and the year if it is lacking. */
bool zone_text_read_ending(struct scan *scan, struct timestamp *stamp);

#endif
