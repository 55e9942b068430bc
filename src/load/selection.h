/* --by and --where on stored sketches: which of them count, and under which keys.

   A term is a key column's name, its number or a range, a period's word, or a column and a word, as
   in 2:month. A word alone stands for the row's period, unless a column is called so and holds no
   periods. */
#ifndef PFCLI_LOAD_SELECTION_H
#define PFCLI_LOAD_SELECTION_H

#include <stdatomic.h>

#include "calendar/period.h"
#include "record/field_list.h"
#include "record/request.h"
#include "values/condition.h"

struct key_term {
    struct range columns;          /* all zero unless they are numbered */
    struct buffer name;            /* without the word; empty unless the column is named */
    enum period period;            /* or PERIOD_NONE */
    struct condition *condition;   /* NULL for a term of --by */
    struct key_namesake *namesake; /* of a word alone; otherwise NULL */
};

/* The other meaning of a word such as day: a column of that name that holds Mon and Tue. */
struct key_namesake {
    struct key_term term;
    bool is_needed;         /* the condition suits no period, */
    struct error complaint; /* as this says */
    atomic_bool is_found;   /* in some file */
};

struct selection {
    struct key_term *terms; /* those of --where come first */
    size_t term_count;
    size_t condition_count;
    size_t key_columns; /* that --by makes; 0 without it, or if it has an open range */
};

/* An error is one of usage. After a failure there is nothing to free. */
bool selection_parse(struct selection *selection, const struct record_request *request,
                     struct error *error);
void selection_free(struct selection *selection);

/* After a failure: whether a condition such as day=today is to blame, since no column has turned
   out to be its namesake. If so, the error becomes one of usage that says so. */
bool selection_is_at_fault(const struct selection *selection, struct error *error);

/* NULL selects everything as it is, and so does a selection without terms. */
static inline bool selection_is_active(const struct selection *selection)
{
    return selection && selection->term_count > 0;
}

static inline bool selection_has_by(const struct selection *selection)
{
    return selection->term_count > selection->condition_count;
}

/* Whether it has no conditions, and takes the first columns in order and as they are. */
bool selection_is_plain(const struct selection *selection);

/* Makes a period, or "-", one of the term's length if it has one. The result may be in `name`. */
bool selection_coarsen(const struct key_term *term, struct text *value,
                       uint8_t name[PERIOD_NAME_MAX], struct error *error);

/* Tests a column of a key, after selection_coarsen(). */
bool selection_passes(const struct key_term *term, struct text value, struct buffer *room);

#endif
