/* Choosing the table in a CSV input: its separator, and the row that opens it. */
#ifndef PFCLI_FORMATS_CSV_TABLE_CHOICE_H
#define PFCLI_FORMATS_CSV_TABLE_CHOICE_H

#include "formats/csv/sample.h"

enum {
    CSV_SEPARATORS_MAX = 4
};

extern const uint8_t csv_usual_separators[CSV_SEPARATORS_MAX];

struct csv_table {
    const struct csv_sample *sample;
    const struct csv_shape *header; /* NULL if there is no valid row */
    const struct csv_shape *rival;  /* a later row that is as likely to be the header, or NULL */
    size_t row_count;               /* below the header */
    size_t fitting_count;           /* of those */
};

/* Takes a sample for each possible separator. The header lacks the names if no table has them. */
struct csv_table csv_table_choose(const struct csv_sample *samples, size_t count,
                                  bool may_have_titles);

/* Whether a word in the header stands above a column of numbers. */
bool csv_table_labels_numbers(const struct csv_table *table);

/* Whether later rows are unlikely to change the choice. */
bool csv_table_is_evident(const struct csv_table *table);

#endif
