/* Reading times: year first (2026-11-03T14:05:09Z, also with a space, slashes or no punctuation),
   with an English month (03/Nov/2026:14:05:09 +0100, Nov 3, 2026 2:05 PM, Nov  3 14:05:09),
   day first with dots, and epochs from seconds to nanoseconds, also as 1.793714709e+09. */
#ifndef PFCLI_CALENDAR_TIMESTAMP_H
#define PFCLI_CALENDAR_TIMESTAMP_H

#include "calendar/period.h"

enum ten_digits {
    TEN_DIGITS_NOT,
    TEN_DIGITS_EPOCH,
    TEN_DIGITS_MAYBE_HOUR, /* read as an epoch, but 2026110412 also spells a date and an hour */
};

/* The last digits of a time, from the coarsest. Their places let modifiers/period.c tell that two
   times are in one period without reading the second. */
enum fine_part {
    FINE_MINUTES, /* of an epoch, its tens of seconds */
    FINE_SECONDS,
    FINE_FRACTION,
    FINE_PARTS,
};

struct timestamp {
    struct date date;
    enum period grain; /* of the finest part that is spelled */
    bool lacks_year;
    bool has_weekday;
    bool is_epoch;
    bool has_offset;
    bool has_numeric_offset; /* which counts over a UTC or GMT beside it */
    bool is_ambiguous; /* it was not read, because either the day or the month may come first */
    int offset;        /* minutes east of UTC */
    enum ten_digits ten_digits;

    /* Offsets into the text, or all zero. */
    size_t hour_start; /* only of HH:MM on a clock of 24 hours */
    size_t fine_starts[FINE_PARTS];
    size_t fine_end;
};

/* Checks the spelling alone; date_is_valid() says whether there is such a date. */
bool timestamp_read(struct text text, struct timestamp *stamp);

/* Seconds since 1970, of a valid stamp that has an offset. */
static inline int64_t timestamp_moment(const struct timestamp *stamp)
{
    return date_to_epoch(stamp->date) - (int64_t)stamp->offset * 60;
}

/* In lower case, from January and from Monday. */
extern const char *const timestamp_months[12];
extern const char *const timestamp_weekdays[7];

/* What the times that were read have in common, to notice times that were misread. */
struct timestamp_tally {
    uint64_t spelled_hours; /* ten digits that could be an epoch, or YYYYMMDDHH */
    bool has_plain_epoch;   /* ten digits that could not be the latter */
    bool has_offsets;       /* then they reach between these, in minutes east of UTC: */
    int lowest_offset;
    int highest_offset;
};

void timestamp_tally_add(struct timestamp_tally *tally, const struct timestamp_tally *more);

#endif
