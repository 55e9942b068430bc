#ifndef PFCLI_BASE_CLOCK_H
#define PFCLI_BASE_CLOCK_H

/* Seconds on a clock that never steps back. */
double clock_seconds(void);

#endif
