/* The right side of <, <=, > and >=: a number, a period or an instant. */
#ifndef PFCLI_VALUES_BOUND_H
#define PFCLI_VALUES_BOUND_H

#include "calendar/when.h"

struct bound {
    bool takes_lower;
    bool takes_equal;
    bool takes_higher;

    bool is_time;
    long double number;
    bool may_be_time; /* as 2026 is, besides a number */
    struct when time;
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

/* Takes a number, or for a time what when_compare() takes. */
enum bound_outcome bound_test(const struct bound *bound, struct text value);

#endif
