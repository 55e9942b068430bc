/* Reads the records of a command's inputs into groups, and shows progress and warnings. */
#ifndef PFCLI_COMMANDS_INPUT_SESSION_H
#define PFCLI_COMMANDS_INPUT_SESSION_H

#include "hll/schema.h"
#include "ingest/ingest.h"
#include "options/options.h"

struct input_session {
    const struct options *options;
    struct input_list inputs;
    struct query query;
    struct groups *groups;
    struct salt salt;
    struct ledger ledger; /* of --resume */
    struct ingest *ingest;
    double started;
    bool is_stored; /* set before the start if inputs that end will be saved */
    uint64_t reported_skips;
};

/* Lists the inputs and checks the options. Any error is one of usage. The session must be
   freed even then. */
bool input_session_prepare(struct input_session *session, const struct options *options,
                           struct error *error);
void input_session_free(struct input_session *session);

/* Loads any salt. Describe the groups before the start. */
bool input_session_find_tag(struct input_session *session, const struct tag **tag,
                            struct error *error);

/* The columns of the keys that --by makes; NULL without it. */
const struct schema *input_session_name_keys(const struct input_session *session);

/* The same with no column marked as one of periods, so that each is labelled as it was spelled. */
const struct schema *input_session_label_keys(const struct input_session *session);

/* `stop` is NULL unless the inputs are live. */
bool input_session_start(struct input_session *session, const atomic_bool *stop,
                         struct error *error);

/* Reads for a moment, and no longer than until the deadline. */
bool input_session_continue(struct input_session *session, double deadline, struct error *error);

/* Brings the groups up to date midway or after an error, and gives the warnings that are new.
   Fails if the options plainly do not suit the input. */
bool input_session_collect(struct input_session *session, struct error *error);

/* Brings the groups up to date, and fails or warns if records were skipped. */
bool input_session_finish(struct input_session *session, struct error *error);

/* Starts, reads and finishes, for inputs that end. */
bool input_session_run(struct input_session *session, struct error *error);

/* All that is left to do after preparing, for a command that only prints its counts. */
bool input_session_count(struct input_session *session, struct error *error);

/* The last step, once all is stored or printed. Fails if --keep-going left out any input. */
bool input_session_conclude(const struct input_session *session, struct error *error);

#endif
