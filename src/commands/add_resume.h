/* add --resume: whether the last run's ledger still holds, and keeping this run's. */
#ifndef PFCLI_COMMANDS_ADD_RESUME_H
#define PFCLI_COMMANDS_ADD_RESUME_H

#include "commands/destination.h"
#include "commands/input_session.h"

/* Reads what is new and saves it, or everything if DEST is not as the last run left it. Fails
   before it reads if the FILE of --resume may not be replaced. */
bool add_resume(struct input_session *session, struct destination *destination,
                const struct tag *tag, struct error *error);

#endif
