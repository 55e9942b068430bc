/* Reads the records of a command's inputs into groups, and shows progress and warnings. */
#ifndef PFCLI_COMMANDS_INPUT_SESSION_H
#define PFCLI_COMMANDS_INPUT_SESSION_H

#include "hll/schema.h"
#include "ingest/ingest.h"
#include "options/options.h"
#include "resume/resume.h"

struct input_session {
    const struct options *options;
    struct input_list inputs;
    struct query query;
    struct groups *groups;
    struct salt salt;
    struct resume resume; /* all zero without --resume */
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

/* Loads any salt, and gives the tag of the elements. The caller then describes the groups. */
bool input_session_find_tag(struct input_session *session, const struct tag **tag,
                            struct error *error);

/* The columns of the keys that --by makes; NULL without it. */
const struct schema *input_session_name_keys(const struct input_session *session);

/* The same for a report, which labels each column as it was spelled, as in time:day. */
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

/* Forgets all that was read, by this run and by earlier ones. The session can then be run again. */
void input_session_rewind(struct input_session *session);

/* All that is left to do after preparing, for a command that only prints its counts. */
bool input_session_count(struct input_session *session, struct error *error);

/* The last step, once all is stored or printed. Fails if --keep-going left out any input. */
bool input_session_conclude(const struct input_session *session, struct error *error);

#endif
