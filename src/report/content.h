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
};

/* A style gets all rows at once, so that it can print a header or measure its columns first. */
struct table {
    const char *label_name; /* what the labels are: "key", "file" or "field" */
    const struct row *rows;
    size_t row_count;
    const struct extra_column *extras;
    size_t extra_count;
    bool marks_estimates;  /* with a ~, in the styles that have no other way to tell */
    size_t key_columns;    /* in each label; 0 unless the labels are keys */
    const char *key_names; /* the list that --by was given, or NULL */
    const char *metric;    /* report_table() fills it in from the settings */
};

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
    struct text key; /* empty if the sketch has none */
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
