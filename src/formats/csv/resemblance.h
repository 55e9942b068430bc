/* Whether a text that nobody has called CSV is a table. */
#ifndef PFCLI_FORMATS_CSV_RESEMBLANCE_H
#define PFCLI_FORMATS_CSV_RESEMBLANCE_H

#include "base/text.h"

enum csv_likeness {
    CSV_UNLIKE,  /* prose, one column, or rows of all widths */
    CSV_PERHAPS, /* regular rows, but the first may be data */
    CSV_PLAINLY, /* regular rows under a row of names */
};

struct csv_resemblance {
    enum csv_likeness likeness;
    bool is_tsv; /* tabs separate the cells, and quotes do not enclose them */
};

/* Takes an input's first lines. The last need not have an end. */
struct csv_resemblance csv_resemblance_of(struct text text, bool may_have_titles);

#endif
