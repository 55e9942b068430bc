/* Reading times: 03/Nov/2026:14:05:09 +0100, 2026-11-03T14:05:09Z (also with a space, slashes or no
   punctuation), and epoch seconds or milliseconds. */
#ifndef PFCLI_CALENDAR_TIMESTAMP_H
#define PFCLI_CALENDAR_TIMESTAMP_H

#include "calendar/period.h"

enum ten_digits {
    TEN_DIGITS_NOT,
    TEN_DIGITS_EPOCH,
    TEN_DIGITS_MAYBE_HOUR, /* read as an epoch, but 2026110412 also spells a date and an hour */
};

struct timestamp {
    struct date date;
    bool has_offset;
    int offset; /* minutes east of UTC */
    enum ten_digits ten_digits;

    /* Between these places in the text, one digit is as good as another. */
    size_t loose_start;
    size_t loose_end;
};

/* Checks the spelling alone; calendar_is_valid() says whether there is such a date. */
bool timestamp_read(struct text text, struct timestamp *stamp);

#endif
