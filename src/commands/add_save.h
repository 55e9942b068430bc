/* Saves what `add` has read, and under --verbose says what changed. */
#ifndef PFCLI_COMMANDS_ADD_SAVE_H
#define PFCLI_COMMANDS_ADD_SAVE_H

#include "commands/destination.h"
#include "commands/input_session.h"

bool add_save(const struct input_session *session, const struct destination *destination,
              struct error *error);

#endif
