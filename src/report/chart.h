/* Rows as bars that fit the terminal. */
#ifndef PFCLI_REPORT_CHART_H
#define PFCLI_REPORT_CHART_H

#include "base/buffer.h"
#include "report/report.h"

/* Widths are in terminal cells. */
struct chart {
    bool unicode;
    size_t label_width;
    size_t number_width;
    size_t bar_width;
    uint64_t largest;
};

/* The first call loads the locale's character type, which nothing else in the program needs. */
struct chart chart_plan(const struct row *rows, size_t count);

void chart_append_row(struct buffer *out, const struct chart *chart, const struct row *row);

#endif
