/* add --every: follows inputs that may never end, and saves at intervals. */
#ifndef PFCLI_COMMANDS_ADD_EVERY_H
#define PFCLI_COMMANDS_ADD_EVERY_H

#include "commands/destination.h"
#include "commands/input_session.h"

/* Returns when the inputs end, a signal asks it to stop, or reading fails. */
bool add_every(struct input_session *session, struct destination *destination, struct error *error);

#endif
