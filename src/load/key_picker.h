/* Gives each stored sketch its key: that of its file's name and then its own, or what a selection
   makes of the two. */
#ifndef PFCLI_LOAD_KEY_PICKER_H
#define PFCLI_LOAD_KEY_PICKER_H

#include "codec/stream.h"
#include "load/key_column.h"
#include "load/source_list.h"

/* What a command asks about time. All zero is nothing. */
struct time_question {
    /* Rows come by series and then in time order, and it is an error if they have no such order.
       Without --by, a key that lacks the period of its file's name gains it in front. */
    bool in_series;

    /* A condition on the rows' period, or on a coarser one, drops no sketch. It chooses the rows
       that are shown. */
    bool looks_back;

    /* For --at, with in_series. Every row needs a period, and --by gains it if it lists none. Rows
       of a period finer than `at_period` are then united into one of that length. */
    bool has_at;
    enum period at_period; /* PERIOD_NONE for an instant */
};

/* A term of the selection for one column of the keys at hand. */
struct key_step {
    const struct key_term *term;
    size_t column; /* from 1, or KEY_COLUMN_IN_NAME */
    bool chooses;  /* see looks_back */
};

/* All but the first three members start as zero. */
struct key_picker {
    const struct selection *selection; /* never NULL */
    struct time_question time;
    const struct schema *surveyed; /* names for columns that have none, and what they hold */

    /* These describe the key that was picked last. */
    struct text key;
    const struct schema *schema; /* has observed the keys since the steps were planned */
    size_t period_column;        /* from 1, or 0 */
    bool filters_others;         /* a condition is on a column that holds no periods */
    bool is_news;                /* those or the steps have changed since the caller cleared it */
    struct key_step *steps;      /* the conditions come first, in the selection's order */
    size_t step_count;

    /* What the steps were planned for. */
    const struct source_file *file;
    const struct schema *own;
    const struct schema *outer;
    const struct schema *undecided; /* the source's, while its period is only ever "-" */

    size_t step_capacity;
    struct buffer whole;
    struct buffer picked;
    struct buffer room;
};

enum pick {
    PICK_KEPT,
    PICK_DROPPED,
    PICK_FAILED, /* the key lacks what the selection names */
};

enum pick key_picker_pick(struct key_picker *picker, const struct source_file *file,
                          const struct stream_item *item, struct error *error);

/* The sketch's whole key, which may be in `room`, and what its file calls the columns. */
struct text key_picker_whole_key(struct buffer *room, const struct source_file *file,
                                 const struct stream_item *item);
bool key_picker_whole_schema(const struct source_file *file, const struct stream_item *item,
                             const struct schema **schema, struct error *error);

void key_picker_free(struct key_picker *picker);

#endif
