/* What `add` and `distinct` share: from input options to groups, with progress and warnings. */
#ifndef PFCLI_COMMANDS_READING_H
#define PFCLI_COMMANDS_READING_H

#include "commands/commands.h"
#include "ingest/ingest.h"

struct reading {
    const struct options *options;
    struct selection selection;
    struct groups *groups;
    struct salt salt;
    struct ingest *ingest;
    double started;
    bool is_stored; /* set before the start if the sketches will be kept */
    uint64_t reported_skips;
};

/* Checks the options and touches no file. Any error is one of usage. Free the reading either way.
 */
bool reading_prepare(struct reading *reading, const struct options *options, struct error *error);
void reading_free(struct reading *reading);

/* `stop` is NULL unless the inputs are live. */
bool reading_start(struct reading *reading, const atomic_bool *stop, struct error *error);

/* Reads for a moment, and no longer than until the deadline. */
bool reading_continue(struct reading *reading, double deadline, struct error *error);

/* Brings the groups up to date midway or after an error, and gives the warnings that are new.
   Fails if the options plainly do not suit the input. */
bool reading_collect(struct reading *reading, struct error *error);

/* Brings the groups up to date, and fails or warns if records were skipped. */
bool reading_finish(struct reading *reading, struct error *error);

/* From start to finish, for inputs that end. */
bool reading_run(struct reading *reading, struct error *error);

#endif
