/* The styles that --report chooses from. Each is one file in styles/ and one row in style.c. */
#ifndef PFCLI_REPORT_STYLE_H
#define PFCLI_REPORT_STYLE_H

#include "report/table.h"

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

/* Each function appends whole lines, and meets no saturated estimate. */
struct report_style {
    const char *name;
    const char *default_metric; /* NULL makes --metric a usage error in this style */
    bool needs_unique_labels;
    bool has_intervals; /* of extra columns, which take time to find */

    /* A table may be long, so this calls output_drain_if_long() after each row. */
    void (*append_table)(struct buffer *out, const struct table *table);
    void (*append_comparison)(struct buffer *out, const struct comparison *comparison);

    /* NULL makes `inspect` a usage error in this style. */
    void (*append_description)(struct buffer *out, const struct description *description);

    /* NULL makes `inspect --registers` a usage error in this style. */
    void (*append_register)(struct buffer *out, uint32_t index, uint32_t rank);
};

struct report_settings {
    const struct report_style *style;
    size_t top;           /* or 0 */
    const char *metric;   /* NULL if the style has no use for one */
    bool tells_exactness; /* in a last column of CSV */
    bool tells_margin;    /* of any estimate, in a line on stderr */
};

/* A description for people, which the text and chart styles share: a fact on each line, and then a
   chart of the ranks. */
void report_style_append_facts(struct buffer *out, const struct description *description);

const struct report_style *report_style_default(void);

/* Returns NULL if no style has that name. */
const struct report_style *report_style_find(const char *name);

struct style_names {
    char string[128];
};

/* Lists the names as in "text, json or chart", with the remark after the default's. `inspect` takes
   only the styles that have a description. */
struct style_names report_style_names(const char *default_remark, bool needs_description);

#endif
