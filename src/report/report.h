/* Estimates on stdout, in the style asked for. Each function that can fail does so on a saturated
   estimate, before it prints anything. Failed writes come to light in output_close(). */
#ifndef PFCLI_REPORT_REPORT_H
#define PFCLI_REPORT_REPORT_H

#include "hll/estimate.h"
#include "hll/groups.h"
#include "options/options.h"

struct row {
    struct text label; /* escaped, as keys are */
    struct estimate estimate;
    bool is_file; /* the label is a file's name, not a key */
};

bool report_total(enum report_style style, struct estimate estimate, struct error *error);
bool report_rows(enum report_style style, const struct row *rows, size_t count,
                 struct error *error);

/* A row for each group, in byte order of keys. */
bool report_groups(enum report_style style, const struct groups *groups, struct error *error);

/* The rest serves commands that lay out reports of their own. */

/* Fails if the estimate is saturated. The label, which may be empty, goes into the message. */
bool report_check(struct text label, struct estimate estimate, struct error *error);

struct json;

/* Adds the members estimate, low and high. */
void report_estimate_json(struct json *json, struct estimate estimate);

#endif
