/* The columns that all threads of a run have met, for `pfcli columns`. */
#ifndef PFCLI_RECORD_COLUMN_LIST_H
#define PFCLI_RECORD_COLUMN_LIST_H

#include "record/found_columns.h"

/* All zero is an empty list. */
struct column_list {
    /* Set by column_list_gather(), in the order of the rows. The buffers remain the threads'. */
    struct found_column *items;
    size_t count;

    struct found_columns *_Atomic threads;
};

/* The list owns what this returns. */
struct found_columns *column_list_add_thread(struct column_list *list);

/* Call this once, when the threads are done. Fails past the limits. */
bool column_list_gather(struct column_list *list, struct error *error);

void column_list_free(struct column_list *list);

#endif
