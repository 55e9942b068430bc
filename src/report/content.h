/* What commands report, apart from the style that it is printed in. */
#ifndef PFCLI_REPORT_CONTENT_H
#define PFCLI_REPORT_CONTENT_H

#include "base/text.h"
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
    bool marks_estimates;  /* with a ~, in the styles that have no other way to tell */
    bool has_exact_column; /* in CSV */
    bool has_headings;     /* in text, which is then aligned for people to read */
    bool has_fields;       /* each label has the name of a field after its key */
    size_t key_columns;    /* in each label; 0 unless the labels are keys */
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

enum {
    COMPARISON_PARTS = 8
};

/* What `compare` found. The label of each part is its name, and ends in a NUL. */
struct comparison {
    struct row parts[COMPARISON_PARTS];
    bool is_exact;
    char jaccard[sizeof "0.000000"];
    const char *metric;
};

/* What `inspect` found in one sketch. */
struct description {
    struct text file;
    struct text key;   /* empty if the sketch has none */
    struct text names; /* of its key's columns, escaped, with commas; empty if none has one */
    size_t bytes;
    bool is_first; /* of the descriptions in this report */
    const char *format;
    const char *encoding;
    unsigned precision;
    bool has_tag;
    struct text tag;
    uint32_t ranks[RANK_COUNT];
    unsigned lowest_rank; /* of the registers in use */
    unsigned highest_rank;
    uint32_t register_count;
    struct estimate estimate;
};

#endif
