/* The period in a file's name, spelled as calendar/period.h spells it. */
#ifndef PFCLI_CALENDAR_DATED_NAME_H
#define PFCLI_CALENDAR_DATED_NAME_H

#include "base/buffer.h"
#include "calendar/period.h"

/* Returns the part of each name that dates it, in an array for free(). It is "-" for the file of
   that key, and empty if there is none. A period that all names have, as a backup's folder
   does, yields to any other. Of the rest the finest counts, and of those the last, unless the first
   leaves fewer different names. A year is only ever the whole name up to its first dot. */
struct text *dated_name_periods(const char *const *names, size_t count);

/* Appends the name with * for its period and for what follows from it, so that
   a/2026/2026-12/2026-12-31.hyll and a/2027/2027-01/2027-01-01.hyll leave the same text. */
void dated_name_append_rest(struct buffer *out, struct text name, struct text period);

#endif
