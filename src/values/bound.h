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

enum bound_outcome {
    BOUND_FAILS,
    BOUND_HOLDS,
    BOUND_UNREADABLE, /* the value is of another kind, or empty */
};

/* Takes a number, or for a time the name of a period or a second, which counts from its start. */
enum bound_outcome bound_test(const struct bound *bound, struct text value);

#endif
