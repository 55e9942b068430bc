/* The rows of count --each in their order: one for each key of the operands, or for each file if
   there are no keys. Keys come in byte order and dated files in time order. With `in_series` of
   struct time_question, all come by series and then by time. */
#ifndef PFCLI_LOAD_ROW_LIST_H
#define PFCLI_LOAD_ROW_LIST_H

#include "load/dated_rows.h"
#include "load/rows.h"
#include "load/series_order.h"

/* Set up `rows` as its header says, and leave the rest zero. A list is never freed, which would
   take a fifth of a run. */
struct row_list {
    struct rows rows;
    size_t key_count; /* 0 if the rows are files */

    /* With in_series. */
    enum period period;    /* PERIOD_NONE if no row has one */
    size_t series_columns; /* of a row's `series`: for files 1, or 0 if they make one series */

    struct source_list sources;

    /* The rows are in one of these. */
    struct dated_rows files;
    struct series_order series;
    const struct group **sorted;
};

struct stored_row {
    struct text label;           /* the key, or else the file's escaped name */
    const struct sketch *sketch; /* unlike the texts, lasts only for the visit */

    /* The rest is for in_series. */
    bool starts_series;
    bool is_dated;      /* false for an undated file, and for "-", which is a series by itself */
    bool is_shown;      /* see looks_back in struct time_question; otherwise true */
    int64_t position;   /* the period's ordinal, or for undated files 0, 1, 2...; it rises */
    struct text series; /* the label without the period, or with * for it in a file's name */
};

bool row_list_make(struct row_list *list, const char *const *operands, size_t count,
                   struct error *error);

struct row_visitor {
    bool (*visit)(void *context, const struct stored_row *row, struct error *error);
    void *context;
};

/* Visits one of `parts` consecutive runs of the rows. No series is divided, and threads may visit
   different parts at once. Files must be one part; they are read now, and held one at a time. */
bool row_list_visit(struct row_list *list, size_t part, size_t parts, struct row_visitor visitor,
                    struct error *error);

/* With looks_back, after the first visit: whether a row at this position would be shown. */
bool row_list_shows(const struct row_list *list, int64_t position);

#endif
