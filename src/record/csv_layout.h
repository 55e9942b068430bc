/* What must be known of one CSV input before threads share it: its header, its separator, and
   where its rows end. */
#ifndef PFCLI_RECORD_CSV_LAYOUT_H
#define PFCLI_RECORD_CSV_LAYOUT_H

#include "record/selection.h"
#include "simd/boundaries.h"

/* A separator that splits nothing. */
#define CSV_ONE_COLUMN '\n'

/* Set the first member and zero the rest. */
struct csv_layout {
    const struct selection *selection;

    /* Settled before the input's first text is given out. */
    uint8_t separator;
    struct column *columns; /* one for each field, rising */
    struct buffer header;
    size_t data_start;

    bool has_started;
    size_t fruitless_size; /* of the text, when it was last found to hold no whole row */
};

struct boundaries csv_layout_boundaries(struct csv_layout *layout);
void csv_layout_free(struct csv_layout *layout);

#endif
