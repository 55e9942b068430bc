/* Reading times: 03/Nov/2026:14:05:09 +0100, 2026-11-03T14:05:09Z (also with a space, slashes or no
   punctuation), and epoch seconds or milliseconds. */
#ifndef PFCLI_RECORD_TIMESTAMP_H
#define PFCLI_RECORD_TIMESTAMP_H

#include "base/calendar.h"

/* Checks the spelling alone; calendar_is_valid() says whether there is such a date. Returns 0, or
   the size of the part that tells the hour: in the rest, one digit is as good as another. */
size_t timestamp_read(struct text text, struct date *date);

#endif
