/* Estimates on stdout, in the style asked for. Each function that can fail does so on a saturated
   estimate, before it prints anything. Failed writes come to light in output_close(). */
#ifndef PFCLI_REPORT_REPORT_H
#define PFCLI_REPORT_REPORT_H

#include "hll/estimate.h"
#include "hll/overlap.h"
#include "hll/schema.h"
#include "report/style.h"
#include "table/groups.h"

bool report_total(const struct report_settings *settings, struct estimate estimate,
                  struct error *error);

/* Under --top, this prints only the largest rows. With several widths, the first decides. */
bool report_table(const struct report_settings *settings, const struct table *table,
                  struct error *error);

bool report_overlap(const struct report_settings *settings, const struct overlap *overlap,
                    struct error *error);

/* A table with no rows yet, whose labels are such keys. It points into the buffer. */
struct table report_keyed_table(const struct schema *schema, struct buffer *names);

/* A row for each group, in byte order of keys, or those of --top. `threads` is -j, or 0. */
bool report_groups(const struct report_settings *settings, const struct groups *groups,
                   const struct schema *schema, unsigned threads, struct error *error);

/* Fails if the estimate is saturated. The label, which may be empty, goes into the message. */
bool report_check(struct text label, struct estimate estimate, struct error *error);

#endif
