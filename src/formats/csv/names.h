/* Binding the names that the user gave to the cells of a CSV row. */
#ifndef PFCLI_FORMATS_CSV_NAMES_H
#define PFCLI_FORMATS_CSV_NAMES_H

#include "formats/columns.h"
#include "formats/csv/rows.h"

struct csv_names {
    const struct query *query;
    struct csv_name *sorted;
    struct column *columns; /* of the row last bound, by field */
};

void csv_names_init(struct csv_names *names, const struct query *query);
void csv_names_free(struct csv_names *names);

/* These take a row that the cursor just gave. */
bool csv_names_are_in(struct csv_names *names, const struct csv_cursor *cursor, struct span row);

/* Fails unless each name stands in the header once. Appends the header's names to `all`, in the
   form that struct csv_input has them. */
bool csv_names_bind(struct csv_names *names, const struct csv_cursor *cursor, struct span header,
                    struct buffer *all, struct error *error);

#endif
