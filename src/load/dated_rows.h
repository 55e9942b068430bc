/* Puts rows in time order by the periods in their files' names. Series come in the order in which
   they were first named, unlike those of keys, which load/series_order.h sorts as text. */
#ifndef PFCLI_LOAD_DATED_ROWS_H
#define PFCLI_LOAD_DATED_ROWS_H

#include "load/key_picker.h"

struct dated_row {
    struct text label;  /* escaped */
    struct text period; /* as the file's name or the key spells it */
    bool is_dated;
    int64_t position;
    struct text series;   /* the label with * for the period; empty if there is one series */
    size_t file;          /* its index in the list */
    size_t series_number; /* the lowest such index in its series */
};

/* All zero is none. */
struct dated_rows {
    struct dated_row *items;
    size_t count;
    enum period period; /* PERIOD_NONE if no row has one */
    bool has_several_series;
    struct arena texts;
};

/* Makes a row for each file. If no name has a period, they keep their order, at positions 0, 1, 2
   and so on. Fails only if `time.in_series` is set and the files make no series. */
bool dated_rows_of_files(struct dated_rows *rows, const struct source_list *list,
                         struct time_question time, struct error *error);
void dated_rows_free(struct dated_rows *rows);

/* Reads each row's period. Fails unless all but "-" have periods of one length. */
bool dated_rows_read_periods(struct dated_rows *rows, struct error *error);

#endif
