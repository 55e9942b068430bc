/* The numbers of a table's rows, as every style but JSON spells them. */
#ifndef PFCLI_REPORT_NUMBERS_H
#define PFCLI_REPORT_NUMBERS_H

#include "base/buffer.h"
#include "report/content.h"

/* Column 0 is the estimate, and the extra columns follow. JSON spells those in the same way. */
void numbers_append(struct buffer *out, const struct table *table, size_t row, size_t column);

#endif
