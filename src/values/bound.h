/* The right side of <, <=, > and >=: a number, or a stretch of time. */
#ifndef PFCLI_VALUES_BOUND_H
#define PFCLI_VALUES_BOUND_H

#include "base/error.h"
#include "base/text.h"

struct bound {
    bool takes_lower;
    bool takes_equal;
    bool takes_higher;

    bool is_time;
    long double number;
    uint8_t time[sizeof "2026-11-03T14:05:09"]; /* that, a start of it, or a week's name */
    size_t time_size;                           /* 0 for a number that is no year */
};

/* The sign is '<' or '>'. */
bool bound_read(struct bound *bound, uint8_t sign, bool takes_equal, struct text text,
                struct error *error);

/* Makes a number of four digits a year, for a field that is known to hold times. */
void bound_prefer_year(struct bound *bound);

/* Takes a number, or for a time the name of a period or a second, which counts from its start. A
   value of another kind is never within the bound. */
bool bound_holds(const struct bound *bound, struct text value);

#endif
