/* What may be added to a stored sketch, and what the file then becomes. It keeps its format, its
   precision and its kind of elements, unless the user says otherwise. */
#ifndef PFCLI_SAVE_JOIN_RULE_H
#define PFCLI_SAVE_JOIN_RULE_H

#include "codec/format.h"
#include "hll/sketch.h"
#include "save/old_content.h"

struct join_rule {
    enum sketch_format format; /* FORMAT_UNSET keeps an existing file's */
    unsigned precision;        /* that was asked for, or 0 */
    bool replaces;             /* the file's elements are forgotten, */
    bool is_own_source;        /* unless it is among the sources */
    bool allows_mixed;
    unsigned usual_precision; /* of a new file that gets no elements, or 0 for the lowest */
};

struct joined {
    enum sketch_format format;
    unsigned precision;
    bool keeps_old;
    bool is_coarser_than_asked; /* because the file is */
};

/* What an empty sketch brings. It agrees with any file. */
#define NOTHING_TO_JOIN ((struct sketch_description){0})

struct sketch_description join_description_of(const struct sketch *sketch);

/* Fails, and names the file and the remedy, if the file would be polluted or lose precision. */
bool join_check(const struct join_rule *rule, const struct old_content *old, const char *name,
                struct sketch_description incoming, struct joined *joined, struct error *error);

/* Makes the file's sketch its next one. */
void join_apply(const struct joined *joined, struct sketch *held, const struct sketch *incoming);

#endif
