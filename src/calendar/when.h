/* A time as --where and --at take it: a period, or an instant.

   periods    2026, 2026-11, 2026-W45, 2026-11-03, 2026-11-03T14, and so on to the second
   instants   now, now-90min, now-36h, now-7d, now-2w, @1793714700, 2026-11-03T14:05+01:00

   An instant is put on the calendar of calendar/zone.h, so choose the zone first. */
#ifndef PFCLI_CALENDAR_WHEN_H
#define PFCLI_CALENDAR_WHEN_H

#include "base/error.h"
#include "calendar/period.h"

struct when {
    enum period period; /* PERIOD_NONE for an instant */
    /* A period's start, or an instant's place on the calendar. There now-1d is yesterday at this
       time of day, even if the clocks have changed since. */
    struct date date;

    /* The rest is for instants. Here a day is always 24 hours. */
    int64_t moment;    /* seconds since 1970 */
    struct date clock; /* what the zone's clocks show at that moment */
    bool is_from_now;
    bool has_offset;   /* it was spelled as a time */
    bool has_fraction; /* of a second, which is dropped */
};

/* The time of the first call, which must come before there are other threads. */
int64_t when_now(void);

/* On failure the error holds a phrase for what was expected. */
bool when_read(struct when *when, struct text text, int64_t now, struct error *error);

/* Whether the text is "now", or has the shape of now-7d with any sign and unit. */
bool when_mentions_now(struct text text);

/* Names the period of that length which holds the instant, or the start of the period that was
   given. Returns the name's size. */
static inline size_t when_name(const struct when *when, enum period period,
                               uint8_t name[PERIOD_NAME_MAX])
{
    return period_name(when->date, period, name);
}

/* Sets the order to below, at or above 0 if the value is before, within or after `when`. Returns
   false unless the value is a period's name, or a time with its year.

   Beside a period, the value counts from its start. Beside an instant, a value with an offset is
   an instant too, and any other is a period that may hold it. */
bool when_compare(const struct when *when, struct text value, int *order);

/* Whether the value is a period that holds the instant, or else its very second. */
bool when_matches(const struct when *when, struct text value);

#endif
