/* Which columns of a table or of plain text hold a query's fields. */
#ifndef PFCLI_FORMATS_COLUMNS_H
#define PFCLI_FORMATS_COLUMNS_H

#include "record/query.h"

/* Where a field is in each record. */
struct column {
    uint32_t index; /* from 0 */
    uint32_t field;
};

void columns_sort(struct column *columns, size_t count);

/* Returns the columns of numbered fields, rising, for free(). An open range comes last. */
struct column *columns_of_numbers(const struct query *query);

#endif
