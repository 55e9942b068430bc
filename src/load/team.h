/* Runs a few jobs of about equal length at once. */
#ifndef PFCLI_LOAD_TEAM_H
#define PFCLI_LOAD_TEAM_H

#include <stddef.h>

/* The threads that were asked for, or for 0 the default, but no more than are useful. */
size_t team_size(unsigned asked, size_t useful);

/* Calls `run` on each item of the array and waits for all. The caller's thread takes the first,
   and any whose own cannot start. */
void team_run(void *(*run)(void *item), void *items, size_t count, size_t item_size);

#endif
