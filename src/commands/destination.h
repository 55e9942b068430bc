/* Where `add` and `merge` put their sketches: stdout ("-"), one file, or a name with {}. The
   columns of a key that no {} stands for stay in the file. */
#ifndef PFCLI_COMMANDS_DESTINATION_H
#define PFCLI_COMMANDS_DESTINATION_H

#include "hll/estimate.h"
#include "options/options.h"
#include "save/save.h"
#include "table/groups.h"

struct destination {
    const char *name;
    struct join_rule rule;
    unsigned threads; /* -j, or 0 */
    bool is_quiet;

    /* Called, if set, when the waiting is over and a folder is about to change. */
    void (*before_commit)(void);

    struct save_witness witness; /* or all zero */
    struct save_reviser reviser; /* or all zero */

    bool is_live; /* a file that cannot be saved does not hold back the others */
};

struct save_summary {
    size_t files;
    size_t changed;           /* of those, the ones that were written */
    struct estimate estimate; /* of the union of what the saved sketches now hold, if asked for */
};

struct destination destination_of(const struct options *options);

bool destination_is_stdout(const struct destination *destination);

/* Whether the name and format suit keys of that many columns, 0 for no key. If not, the error is
   one of usage. If so, checks and saves are from now on for such keys. */
bool destination_accepts(struct destination *destination, size_t key_columns, struct error *error);

/* Gives the keys of later checks and saves their names. Their number has been accepted. Fails, as
   an error of usage, if a {NAME} stands for a column that has another name. */
bool destination_name_keys(struct destination *destination, const struct schema *schema,
                           struct error *error);

/* To be called before any input is read: fails if a save of such elements is bound to. Gives the
   precision that is worth reading them at. Changes nothing. */
bool destination_check(const struct destination *destination, const struct tag *tag,
                       unsigned *precision, struct error *error);

/* Fails if the key is too long for a file or a stream. */
bool destination_check_key(struct text key, struct error *error);

/* With no groups, stdout and one file get an empty sketch.
   A failed save can be tried again: the groups stay as they are, except that a live one fails with
   its first error and removes the groups that it did save. summary may be NULL. */
bool destination_save(const struct destination *destination, struct groups *groups,
                      struct save_summary *summary, struct error *error);

#endif
