/* Which columns of plain text are wanted. */
#ifndef PFCLI_FORMATS_DELIMITED_PLAN_H
#define PFCLI_FORMATS_DELIMITED_PLAN_H

#include "formats/columns.h"
#include "record/records.h"

struct delimited_plan {
    struct column *columns;
    size_t count;        /* without the open range, */
    bool has_open_range; /* which comes after them */
};

bool delimited_scan(struct records *records);
KERNEL_VARIANTS(delimited_scan);

#endif
