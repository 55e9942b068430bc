/* What count answers along series of sketches: their counts, their windows, or what is new in each.
   Series share nothing, so threads can answer different ones. */
#ifndef PFCLI_COMMANDS_COUNT_SERIES_H
#define PFCLI_COMMANDS_COUNT_SERIES_H

#include "load/row_list.h"
#include "options/options.h"

/* All zero is none. With several widths, each label has a row for each. */
struct count_answers {
    struct row *rows;
    struct estimate *new; /* by row, for --new */
    struct estimate *returning;
    size_t count;
    size_t capacity;
    bool has_hidden; /* a condition on the period has left out a row */
};

/* Answers for one part of the list, as row_list_visit() divides it. The answers are to be freed
   even after a failure. */
bool count_series_answer(const struct options *options, struct row_list *list, size_t part,
                         size_t parts, struct count_answers *answers, struct error *error);

/* Moves all of `more` to the end of the answers. */
void count_series_join(struct count_answers *answers, struct count_answers *more, bool tells_new);
void count_series_free(struct count_answers *answers);

#endif
