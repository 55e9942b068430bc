/* The line that shows how far a long read has come. */
#ifndef PFCLI_TERMINAL_PROGRESS_H
#define PFCLI_TERMINAL_PROGRESS_H

#include <stdint.h>

/* Shows nothing unless stderr is our terminal. `expected` is 0 if unknown. */
void progress_show(uint64_t bytes, uint64_t expected, double seconds);

/* Makes room for a message. Safe in a signal handler. */
void progress_erase(void);

#endif
