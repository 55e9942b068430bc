/* What INT, TERM and HUP do to a save. One that is ignored, as under nohup, stays ignored. */
#ifndef PFCLI_TERMINAL_SIGNALS_H
#define PFCLI_TERMINAL_SIGNALS_H

#include <stdatomic.h>

/* They say that nothing was saved to the destination, and end the process as they would have. */
void signals_abandon(const char *destination);

/* They wait from here on, so that a save which has begun to change files is finished. */
void signals_hold(void);

/* SIGPIPE is ignored, so that a message which nobody reads does not cost the save. */
void signals_outlive_readers(void);

/* They set the returned flag. */
const atomic_bool *signals_stop(void);

#endif
