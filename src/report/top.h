/* Picks the largest of any number of rows, in memory for twice as many as it picks. */
#ifndef PFCLI_REPORT_TOP_H
#define PFCLI_REPORT_TOP_H

#include "report/content.h"

/* Equal counts are ordered by position, and then by label. */
struct top_entry {
    struct row row;
    size_t position;
};

/* Set `wanted`, which is at least 1, and zero the rest. Release `entries` with free(). */
struct top {
    size_t wanted;
    struct top_entry *entries;
    size_t count;
    size_t capacity;
    bool has_dropped;
};

void top_offer(struct top *top, const struct top_entry *entry);

/* Leaves at most the wanted entries, largest first, and returns their rows. The caller frees them.
 */
struct row *top_rows(struct top *top);

/* The largest rows of another table, with their extra columns. It must not be moved. */
struct top_table {
    struct table table;
    struct row *rows;
    struct extra_column extras[EXTRA_COLUMNS_MAX];
    void *numbers[EXTRA_COLUMNS_MAX]; /* that the extras point to */
};

void top_table_make(struct top_table *result, const struct table *whole, size_t wanted);
void top_table_free(struct top_table *result);

#endif
