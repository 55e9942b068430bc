/* What follows the field in --where: globs, networks and instants, or a bound. */
#ifndef PFCLI_VALUES_CONDITION_H
#define PFCLI_VALUES_CONDITION_H

#include "calendar/period.h"
#include "simd/dispatch.h"
#include "values/bound.h"
#include "values/glob.h"
#include "values/ip.h"
#include "values/network_typos.h"

struct condition {
    bool is_bound;
    struct bound bound;

    bool is_negated;
    struct glob glob;
    struct network *networks; /* the alternatives that are in CIDR notation */
    size_t network_count;
    struct when *instants; /* the alternatives that are instants */
    size_t instant_count;
    char period[PERIOD_NAME_MAX + 1]; /* an alternative after = that names a period, or "" */
};

/* Takes an option's value, and gives the part that names the field. */
bool condition_read(struct condition *condition, struct text spelling, struct text *field,
                    struct error *error);

/* For a field that is known to hold periods: four digits are a year, and other numbers and plain
   words an error. */
bool condition_expect_period(struct condition *condition, enum period period, struct text spelling,
                             struct error *error);

/* For a field that is known to hold addresses or networks: a list, a range or a short form such as
   10/8 is an error. */
bool condition_expect_address(const struct condition *condition, enum network_field field,
                              struct text spelling, struct error *error);

/* Whether the answer to an option's value changes as time passes. */
bool condition_mentions_now(struct text spelling);

/* Takes a condition from the heap, read or not, or NULL. */
void condition_free(struct condition *condition);

/* Says of each padded value whether it passes. One that a bound cannot read does not. */
void condition_test(const struct condition *condition, const struct text *values, size_t count,
                    bool *passes);
KERNEL_VARIANTS(condition_test);

#endif
