/* A window of small sketches that have one tag, kept entry by entry. It has an older and a newer
   part, as struct window has. The number of registers at each rank is kept up to date, so a step
   costs only as much as what comes and goes. */
#ifndef PFCLI_HLL_WINDOW_TALLY_H
#define PFCLI_HLL_WINDOW_TALLY_H

#include "hll/window.h"

struct window_tally *window_tally_new(void);
void window_tally_clear(struct window_tally *tally);
void window_tally_free(struct window_tally *tally); /* it may be NULL */

/* Moves the window's tally as window_add() does. Returns false, and adds nothing, if the sketch is
   no list, has another tag or would make too many entries. */
bool window_tally_add(struct window *window, int64_t position, const struct sketch *sketch);

/* Gives `add` all that the window's tally holds, as sketches in the order of their positions. */
void window_tally_replay(struct window *window,
                         void (*add)(struct window *, int64_t position, const struct sketch *));

struct estimate window_tally_estimate(const struct window_tally *tally, const struct tag **tag);

#endif
