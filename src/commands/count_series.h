/* What count answers along one series of sketches: their counts, their windows, or what is new in
   each. Series share nothing but the options and the answers that they are told to add to. */
#ifndef PFCLI_COMMANDS_COUNT_SERIES_H
#define PFCLI_COMMANDS_COUNT_SERIES_H

#include "hll/window.h"
#include "load/rows.h"
#include "options/options.h"
#include "report/table.h"

/* All zero is none. With several widths, each label has a row for each. */
struct count_answers {
    struct row *rows;
    struct estimate *new; /* by row, for --new */
    struct estimate *returning;
    size_t count;
    size_t capacity;
};

/* Moves all of `more` to the end of the answers. */
void count_answers_take(struct count_answers *answers, struct count_answers *more, bool tells_new);
void count_answers_free(struct count_answers *answers);

struct count_series {
    const struct options *options;
    struct count_answers *answers;
    struct window windows[WIDTHS_MAX];
    size_t window_count;   /* 0 if each sketch is counted by itself */
    struct sketch earlier; /* for --new, the union of the rows so far */
    struct sketch at;      /* for --at, the sketch of that period */
};

void count_series_init(struct count_series *series, const struct options *options,
                       struct count_answers *answers);

/* Takes the next row in time order, and answers for it if it is shown. */
bool count_series_step(struct count_series *series, const struct stored_row *row,
                       struct error *error);

/* For --at, in place of steps: takes a sketch from `age` periods before the one that is asked
   about, and after the last gives the series its one answer. */
void count_series_gather(struct count_series *series, uint64_t age, const struct sketch *sketch);
bool count_series_conclude(struct count_series *series, struct text label, struct error *error);

/* Leaves it ready for another series. */
void count_series_clear(struct count_series *series);

/* Releases all but the answers. */
void count_series_free(struct count_series *series);

#endif
