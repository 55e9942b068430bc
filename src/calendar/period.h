/* Periods and their names: 2026-11-03T14:05, 2026-11-03T14, 2026-11-03, 2026-W45 (ISO),
   2026-11 and 2026. */
#ifndef PFCLI_CALENDAR_PERIOD_H
#define PFCLI_CALENDAR_PERIOD_H

#include "calendar/date.h"

enum period {
    PERIOD_NONE,
    PERIOD_SECOND, /* for comparing times; no key or name is read as one */
    PERIOD_MINUTE,
    PERIOD_HOUR,
    PERIOD_DAY,
    PERIOD_WEEK,
    PERIOD_MONTH,
    PERIOD_YEAR,
};

enum {
    PERIOD_NAME_MAX = sizeof "2026-11-03T14:05:09" - 1
};

/* Writes the name of a valid date's period, with no NUL. Returns its size. */
size_t period_name(struct date date, enum period period, uint8_t name[PERIOD_NAME_MAX]);

/* Reads a period's name; consecutive periods get consecutive ordinals.
   Returns PERIOD_NONE for any other text, and for four digits that start with neither 19 nor 20. */
enum period period_read(struct text name, int64_t *ordinal);

static inline enum period period_of_name(struct text name)
{
    int64_t ordinal;
    return period_read(name, &ordinal);
}

/* These reverse period_read(). Outside the years 1 to 9999 the date is not valid, and the name's
   size is 0. */
struct date period_start(enum period period, int64_t ordinal);
size_t period_name_ordinal(enum period period, int64_t ordinal, uint8_t name[PERIOD_NAME_MAX]);

/* "minute" to "year", and back in any case. Any other word is PERIOD_NONE. */
const char *period_word(enum period period);
enum period period_of_word(struct text word);

/* Whether each period of the first kind lies within one of the second. */
static inline bool period_can_make(enum period held, enum period wanted)
{
    return held == wanted || (held < wanted && held != PERIOD_WEEK);
}

/* Names the period of that length which holds the finer one; period_can_make() must allow it.
   Returns the name's size. */
size_t period_coarsen(struct text finer, enum period period, uint8_t name[PERIOD_NAME_MAX]);

#endif
