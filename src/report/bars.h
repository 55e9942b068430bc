/* Rows as bars that fit the terminal. */
#ifndef PFCLI_REPORT_BARS_H
#define PFCLI_REPORT_BARS_H

#include "report/table.h"

/* Widths are in terminal cells. */
struct bars {
    const struct table *table;
    bool unicode;
    size_t label_width;
    size_t window_digits; /* 0 unless there are several widths of windows */
    size_t number_widths[1 + EXTRA_COLUMNS_MAX];
    size_t bar_width;
    uint64_t largest;
};

/* Measures the rows, so that all are drawn to one scale. */
struct bars bars_plan(const struct table *table);

void bars_append_row(struct buffer *out, const struct bars *bars, size_t index);

#endif
