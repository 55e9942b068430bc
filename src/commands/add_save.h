/* Saves what `add` has read, and under --verbose says what changed. */
#ifndef PFCLI_COMMANDS_ADD_SAVE_H
#define PFCLI_COMMANDS_ADD_SAVE_H

#include "commands/destination.h"
#include "commands/input_session.h"

/* To be called before any input is read. Describes the groups to suit DEST, and fails if a save is
   bound to. Given the `precision` that was found for this very DEST before, it looks at no file. */
bool add_save_prepare(struct input_session *session, struct destination *destination,
                      const struct tag *tag, unsigned precision, struct error *error);

bool add_save(const struct input_session *session, const struct destination *destination,
              struct error *error);

#endif
