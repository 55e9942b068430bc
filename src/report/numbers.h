/* The numbers of a table's rows, as the styles spell them. */
#ifndef PFCLI_REPORT_NUMBERS_H
#define PFCLI_REPORT_NUMBERS_H

#include "base/buffer.h"
#include "report/content.h"

/* Column 0 is the estimate, and the extra columns follow. */
void numbers_append_plain(struct buffer *out, const struct table *table, size_t row, size_t column);

/* For people: an estimate is marked, if the table asks for that. */
void numbers_append(struct buffer *out, const struct table *table, size_t row, size_t column);

#endif
