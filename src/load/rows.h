/* Stored sketches as one table. A row is a key and a sketch, whether the key's columns lay in a
   file's name or inside it, and --where and --by have been applied. */
#ifndef PFCLI_LOAD_ROWS_H
#define PFCLI_LOAD_ROWS_H

#include "load/source.h"
#include "table/groups.h"

struct rows_request {
    const struct selection *selection; /* or NULL */
    unsigned precision;                /* to fold each sketch to, or 0 */
    unsigned threads;
    size_t memory_limit;
    bool ignore_missing;
    bool allows_mixed;
    bool flattens;      /* rows_load() unites all that is selected, whatever its keys */
    const char *remedy; /* if set, ends the message about keys that do not agree */

    /* As in struct time_question. A row that a condition does not choose has is_shown cleared. */
    bool in_series;
    bool looks_back;
    bool has_at;
    enum period at_period;
};

/* Set the request, and leave the rest zero. */
struct rows {
    struct rows_request request;

    size_t key_columns;          /* 0 if the sketches have no keys */
    const struct schema *schema; /* of those columns */
    size_t found;                /* files that existed */
    size_t dropped;              /* sketches that --where has left out */
    bool has_kept;               /* any sketch */

    /* What rows_load() has read. Without keys, all is in one group with the empty key. */
    struct groups *groups;

    /* With in_series, these are known from the first visit on. */
    enum period period;    /* PERIOD_NONE if no row has one */
    size_t period_column;  /* from 1; 0 if the rows are files */
    size_t series_columns; /* of a row's `series`: for files 1, or 0 if they make one series */

    /* What rows_arrange() has found. */
    size_t key_count;     /* 0 if the rows are files */
    size_t sketch_memory; /* of those keys, with in_series */

    struct rows_state *state;
};

struct stored_row {
    struct text label; /* the key, or else the file's escaped name; lasts until rows_free() */
    const struct sketch *sketch; /* lasts for the visit */

    /* The rest is for in_series. */
    bool starts_series;
    bool is_dated;      /* and not the "-" row, which is a series by itself, or an undated file */
    bool is_shown;      /* see looks_back; otherwise true */
    int64_t position;   /* the period's ordinal, or for undated files 0, 1, 2...; it rises */
    struct text series; /* the label without the period, or with * for it in a file's name; lasts */
};

/* Finds a row for each key of the operands, or for each file if there are no keys. Keys come in
   byte order and dated files in time order. */
bool rows_arrange(struct rows *rows, const char *const *operands, size_t count,
                  struct error *error);

struct rows_visitor {
    bool (*visit)(void *context, const struct stored_row *row, struct error *error);
    void *context;
};

/* Visits one of `parts` consecutive runs of those rows. No series is divided, and threads may visit
   different parts at once. Files must be one part; they are read now, and held one at a time. */
bool rows_visit(struct rows *rows, size_t part, size_t parts, struct rows_visitor visitor,
                struct error *error);

/* With looks_back, after the first visit: whether a row at this position would be shown. */
bool rows_shows(const struct rows *rows, int64_t position);

/* Adds the files, from source_find(), to `groups`. It may be called again with more. An empty
   sketch that has no key inside its file makes no row. */
bool rows_load(struct rows *rows, const struct source_file *files, size_t count,
               struct error *error);

/* Whether each condition has been one on the period, in all that was read. */
bool rows_filter_by_period_alone(const struct rows *rows);

void rows_free(struct rows *rows);

#endif
