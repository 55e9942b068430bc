/* Gives each sketch of one file its key: that of the file's name and then its own, or what a
   selection makes of the two. */
#ifndef PFCLI_LOAD_KEY_PICKER_H
#define PFCLI_LOAD_KEY_PICKER_H

#include "load/selection.h"
#include "load/source_list.h"

/* All but the first two members start as zero. */
struct key_picker {
    const struct source_file *file;
    const struct selection *selection; /* or NULL */

    struct text *columns;
    size_t column_count;
    size_t column_capacity;
    size_t *period_columns; /* for each term, the column from 1 that its word has settled on */
    struct buffer value;
    struct buffer key;
};

enum pick {
    PICK_KEPT,
    PICK_DROPPED,
    PICK_FAILED, /* the key lacks what the selection names */
};

/* Replaces a sketch's own key. The new one lasts until the next call. */
enum pick key_picker_pick(struct key_picker *picker, struct text *key, size_t *key_columns,
                          struct error *error);

void key_picker_free(struct key_picker *picker);

#endif
