/* The rows that a command reports, and the parts of them that several styles spell alike. */
#ifndef PFCLI_REPORT_TABLE_H
#define PFCLI_REPORT_TABLE_H

#include "base/buffer.h"
#include "hll/estimate.h"

struct row {
    struct text label; /* escaped, as keys are; empty for a total */
    struct estimate estimate;
};

enum {
    EXTRA_COLUMNS_MAX = 7
};

/* A number that follows the estimate in each row. */
struct extra_column {
    const char *name;       /* needs no escaping in any style */
    const uint64_t *values; /* by row */
    const double *shares;   /* by row, from 0 to 1, in place of values; or NULL */

    /* By row, in place of values, for the styles that show intervals; or NULL. */
    const struct estimate *estimates;
};

/* A style gets all rows at once, so that it can print a header or measure its columns first. */
struct table {
    const char *label_name; /* what the labels are: "key", "file" or "field" */
    const struct row *rows;
    size_t row_count;
    const struct extra_column *extras;
    size_t extra_count;
    const size_t *extra_indexes; /* set by --top, which reorders the rows but not the extras */
    bool marks_estimates;        /* with a ~, in the styles that have no other way to tell */
    bool has_exact_column;       /* in CSV */
    bool has_headings;           /* in text, which is then aligned for people to read */
    bool has_fields;             /* each label has the name of a field after its key */
    size_t key_columns;          /* in each label; 0 unless the labels are keys */
    struct text key_names; /* spelled as a key is; a column with no name is empty or left off */
    const char *metric;    /* report_table() fills it in from the settings */

    /* If there are several widths of windows, each label has a row for each, in this order. */
    const size_t *widths;
    size_t width_count;
};

static inline size_t table_rows_per_label(const struct table *table)
{
    return table->width_count ? table->width_count : 1;
}

/* The width that tells a row from the others of its label, or 0 if there are no others. */
static inline size_t table_row_width(const struct table *table, size_t row)
{
    return table->width_count > 1 ? table->widths[row % table->width_count] : 0;
}

/* The row's index in the arrays of the extra columns. */
static inline size_t table_extra_index(const struct table *table, size_t row)
{
    return table->extra_indexes ? table->extra_indexes[row] : row;
}

/* Column 0 is the estimate, and the extra columns follow. */
void table_append_number(struct buffer *out, const struct table *table, size_t row, size_t column);

/* The same for people: an estimate gets a ~ if the table has marks_estimates. */
void table_append_marked(struct buffer *out, const struct table *table, size_t row, size_t column);

/* Puts a label in quotes, for JSON and Prometheus. It is valid UTF-8, with no control but TAB. */
void table_append_quoted(struct buffer *out, struct text label);

/* The names of the columns that the labels are split into. */
struct headings {
    struct buffer *names; /* escaped, as labels are; no two are equal */
    size_t count;         /* 0 for a total */
};

/* Rewrites a name to suit a style. Emptying it asks for the column's default name. */
typedef void heading_adapter(struct buffer *name, const struct table *table);

/* A key column with no name is key1, key2 and so on, by its place in the key. The adapter may be
   NULL. */
struct headings table_make_headings(const struct table *table, heading_adapter *adapt);
void table_free_headings(struct headings *headings);

#endif
