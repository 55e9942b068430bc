/* Turns groups into rows, on several threads. */
#ifndef PFCLI_REPORT_GROUP_ROWS_H
#define PFCLI_REPORT_GROUP_ROWS_H

#include "report/content.h"
#include "table/groups.h"

/* Returns all rows in byte order of keys or, unless `top` is 0, that many of the largest. `threads`
   is -j, or 0. The caller frees the rows. */
struct row *group_rows(const struct groups *groups, size_t top, unsigned threads, size_t *count);

#endif
