/* Handing over every cell of CSV rows, when all fields are counted. */
#ifndef PFCLI_FORMATS_CSV_ALL_CELLS_H
#define PFCLI_FORMATS_CSV_ALL_CELLS_H

#include "formats/csv/input.h"
#include "formats/csv/rows.h"

/* Call this for each text, once the input is settled. */
void csv_name_columns(struct records *records);
KERNEL_VARIANTS(csv_name_columns);

/* The first `count` records of the batch are rows that the cursor just gave. */
void csv_give_cells(struct records *records, const struct csv_cursor *cursor, size_t count);
KERNEL_VARIANTS(csv_give_cells);

#endif
