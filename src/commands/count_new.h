/* count --new: splits each row into what no earlier row of its series had, and what came back. */
#ifndef PFCLI_COMMANDS_COUNT_NEW_H
#define PFCLI_COMMANDS_COUNT_NEW_H

#include "options/options.h"
#include "report/content.h"

/* All zero is ready for the first row. */
struct newcomers {
    struct sketch earlier; /* the union of this series' rows so far */
    uint64_t *new_counts;  /* by row */
    uint64_t *returning_counts;
    size_t capacity;
    struct extra_column columns[2];
};

void newcomers_start_series(struct newcomers *newcomers);

/* Splits row `index`, which holds the sketch's estimate. It stays exact only if its parts are. */
bool newcomers_split(struct newcomers *newcomers, const struct options *options, struct row *rows,
                     size_t index, const struct sketch *sketch, struct error *error);

/* Gives the table the two columns, which last until the next call on `newcomers`. */
void newcomers_extend(struct newcomers *newcomers, struct table *table);

void newcomers_free(struct newcomers *newcomers);

#endif
