/* What may be added to a stored sketch, and what the file then becomes. It keeps its format, its
   precision, its kind of elements and its key columns, unless the user says otherwise. Columns
   with no name gain one. A file that holds keys is judged as a whole. */
#ifndef PFCLI_SAVE_JOIN_H
#define PFCLI_SAVE_JOIN_H

#include "codec/sketch_format.h"
#include "hll/schema.h"
#include "hll/sketch.h"
#include "save/old_content.h"

struct join_rule {
    enum sketch_format format; /* FORMAT_UNSET keeps an existing file's */
    unsigned precision;        /* that was asked for, or 0 */
    bool replaces;             /* the file's elements are forgotten, */
    bool is_own_source;        /* unless it is among the sources */
    bool keeps_outer_names; /* of the columns in its name, even if it is replaced without a key */
    bool allows_mixed;
    unsigned usual_precision;    /* of a new file that gets no elements, or 0 for the lowest */
    size_t key_columns;          /* that stay in the file */
    const struct schema *schema; /* of the whole key, those columns last; NULL if there is no key */
};

struct joined {
    enum sketch_format format;
    unsigned precision;
    const struct schema *schema; /* these two are as in the rule */
    size_t key_columns;
    bool keeps_old;
    bool is_coarser_than_asked; /* because the file is */
};

/* Fails, and names the file and the remedy, if the file would be polluted or lose precision.
   `incoming` is all zero if there are no elements. */
bool join_check(const struct join_rule *rule, const struct old_content *old, const char *name,
                struct sketch_description incoming, struct joined *joined, struct error *error);

/* Appends the file's next content, once `old` has gained the incoming sketches. `total`, if set,
   gains all that it holds. */
void join_append(struct buffer *out, const struct joined *joined, const struct old_content *old,
                 struct sketch *total);

/* The same for a file that is to hold just these groups, which are sorted. The first `key_start`
   bytes of each key are left out. */
void join_append_groups(struct buffer *out, const struct joined *joined,
                        const struct group *const *groups, size_t count, size_t key_start,
                        struct sketch *total);

#endif
