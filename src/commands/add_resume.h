/* add --resume: whether the last run's ledger still holds, and keeping this run's. */
#ifndef PFCLI_COMMANDS_ADD_RESUME_H
#define PFCLI_COMMANDS_ADD_RESUME_H

#include "commands/input_session.h"

/* Fills the session's ledger, unless the last run made other sketches or they are gone. Fails if
   the FILE of --resume may not be replaced. */
bool add_resume_load(struct input_session *session, struct error *error);

/* To be called just before the sketches are saved. If DEST is gone, this empties FILE, which would
   otherwise vouch for whatever an interrupted save leaves there. */
bool add_resume_revoke(struct input_session *session, struct error *error);

/* To be called once the sketches are durable. */
bool add_resume_save(struct input_session *session, struct error *error);

#endif
