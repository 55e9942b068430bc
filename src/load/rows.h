/* Stored sketches as one table. A row is a key and a sketch, whether the key's columns lay in a
   file's name or inside it, and --where and --by have been applied. */
#ifndef PFCLI_LOAD_ROWS_H
#define PFCLI_LOAD_ROWS_H

#include <pthread.h>
#include <stdatomic.h>

#include "load/source.h"
#include "table/groups.h"

/* What the rows so far have in common. */
struct rows_agreement {
    struct schema_union names;
    size_t key_columns; /* SIZE_MAX before the first row */
    size_t period_column;
};

/* Set the first group of members, and leave the rest zero. It must not move once it has started. */
struct rows {
    /* It has a selection but no callbacks, and also counts what is read. */
    struct source_visitor source;
    unsigned precision; /* to fold each sketch to, or 0 */
    bool allows_mixed;
    bool flattens;          /* all that is selected is united, whatever its keys */
    bool keeps_empty_files; /* an empty sketch makes a row if its file's name gives it a key */
    const char *remedy;     /* if set, ends the message about keys that do not agree */

    /* What has been read. */
    struct groups *groups;
    struct sketch keyless;       /* the union of the sketches that have no key */
    const struct schema *schema; /* NULL if there are no keys */
    size_t period_column;        /* from 1, or 0; known only with in_series */
    struct survey survey;

    pthread_mutex_t lock; /* for the next two */
    struct rows_agreement agreed;
    bool *chooses; /* for each condition; see looks_back in struct time_question */

    struct rows_agreement agreed_before; /* the threads started */
    atomic_size_t agreed_columns;        /* a copy, for a look without the lock */
};

/* Adds the files, from source_list_find(), to `groups`. It may be called again with more. Without
   keys, all is in one group with the empty key. */
bool rows_load(struct rows *rows, const struct source_file *files, size_t count,
               struct error *error);

/* For rows of which there is at most one: its sketch, or an empty one. */
const struct sketch *rows_union(const struct rows *rows);

/* rows_load() in steps, between which the caller takes the survey. Sketches that have no key stay
   in `keyless`. */
void rows_start(struct rows *rows);
bool rows_read(struct rows *rows, const struct source_file *files, size_t count,
               struct error *error);

void rows_free(struct rows *rows);

#endif
