/* The names of the columns that a table's labels are split into. */
#ifndef PFCLI_REPORT_HEADINGS_H
#define PFCLI_REPORT_HEADINGS_H

#include "base/buffer.h"
#include "report/content.h"

struct headings {
    struct buffer *names; /* escaped, as labels are; no two are equal */
    size_t count;         /* 0 for a total */
};

/* Rewrites a name to suit a style. Emptying it asks for the column's default name. */
typedef void heading_adapter(struct buffer *name, const struct table *table);

/* A key column with no name is key1, key2 and so on, by its place in the key. The adapter may be
   NULL. */
struct headings headings_make(const struct table *table, heading_adapter *adapt);
void headings_free(struct headings *headings);

#endif
