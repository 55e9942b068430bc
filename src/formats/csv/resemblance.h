/* Whether a text that nobody has called CSV is a table. */
#ifndef PFCLI_FORMATS_CSV_RESEMBLANCE_H
#define PFCLI_FORMATS_CSV_RESEMBLANCE_H

#include "base/text.h"

enum csv_likeness {
    CSV_UNLIKE,  /* prose, a plain list, or rows of all widths */
    CSV_PERHAPS, /* regular rows, but the first may be data */
    CSV_PLAINLY, /* regular rows under a row of names */
};

struct csv_resemblance {
    enum csv_likeness likeness;
    bool is_tsv; /* tabs separate the cells, and quotes do not enclose them */
};

struct csv_clues {
    bool may_have_titles;
    bool is_named_as_table; /* nothing else tells a table of one column from a list */
};

/* Takes an input's first lines. The last need not have an end. */
struct csv_resemblance csv_resemblance_of(struct text text, struct csv_clues clues);

#endif
