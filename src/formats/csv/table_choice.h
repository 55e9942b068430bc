/* Choosing the table in a CSV input: its separator, and the row that opens it. */
#ifndef PFCLI_FORMATS_CSV_TABLE_CHOICE_H
#define PFCLI_FORMATS_CSV_TABLE_CHOICE_H

#include "formats/csv/sample.h"

struct csv_table {
    const struct csv_sample *sample;
    const struct csv_shape *header; /* NULL if there is no valid row */
    const struct csv_shape *rival;  /* a later row that is as likely to be the header, or NULL */
    size_t row_count;               /* below the header */
    size_t fitting_count;           /* of those */
};

/* The header lacks the user's names if no table has them. After --skip-lines it is the first row.
 */
struct csv_table csv_table_choose(const struct csv_samples *samples);

/* Whether a word in the header stands above a column of numbers. */
bool csv_table_labels_numbers(const struct csv_table *table);

/* Whether later rows are unlikely to change the choice. */
bool csv_table_is_evident(const struct csv_table *table);

#endif
