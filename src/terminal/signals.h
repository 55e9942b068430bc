/* What INT, TERM and HUP do to a save. One that is ignored, as under nohup, stays ignored. */
#ifndef PFCLI_TERMINAL_SIGNALS_H
#define PFCLI_TERMINAL_SIGNALS_H

#include <stdatomic.h>

/* Makes the signals say that nothing was saved to the destination, and then end the process. */
void signals_abandon(const char *destination);

/* Blocks the signals from here on, so that a save which has begun to change files is finished. */
void signals_hold(void);

/* SIGPIPE is ignored, so that a message which nobody reads does not cost the save. */
void signals_outlive_readers(void);

/* Makes the signals do nothing but set the returned flag. */
const atomic_bool *signals_stop(void);

#endif
