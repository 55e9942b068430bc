/* The description of a sketch for people: a fact on each line, then a chart of the ranks. */
#ifndef PFCLI_REPORT_FACT_SHEET_H
#define PFCLI_REPORT_FACT_SHEET_H

#include "base/buffer.h"
#include "report/content.h"

void fact_sheet_append(struct buffer *out, const struct description *description);

#endif
