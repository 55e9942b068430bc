/* What must be known of one CSV input before threads share it: its header, its separator, and
   where its rows end. */
#ifndef PFCLI_FORMATS_CSV_INPUT_H
#define PFCLI_FORMATS_CSV_INPUT_H

#include "formats/columns.h"
#include "formats/csv/rows.h"

/* A separator that splits nothing. */
#define CSV_ONE_COLUMN '\n'

/* Where the search for the end of a long row goes on. */
struct csv_bookmark {
    size_t position;
    bool in_quotes;
    bool run_starts_field; /* of the run of quotes that the position may be in */
};

struct csv_input {
    const struct query *query;
    bool is_tsv;

    /* Settled before the input's first text is given out. */
    struct column *columns; /* one for each field, rising */
    struct buffer names;    /* up to the last that is not empty, each with a NUL after it */
    struct buffer titles;   /* the rows above the header, each with a NUL after it */
    uint64_t title_sizes;   /* a bit for the size of each, modulo 64 */
    struct buffer header;   /* as it is spelled */
    uint64_t initials;      /* a bit for the first byte of each name, modulo 64 */
    size_t data_start;
    uint32_t width; /* of the header, or without one of the first row */
    uint8_t separator;
    bool has_directives; /* the header is a #Fields: line */
    bool has_ruler;      /* the row under the header underlines it */
    /* A row that starts or ends with such a byte may be no record, though it is as wide as one. */
    bool odd_starts[UINT8_MAX + 1];
    bool odd_ends[UINT8_MAX + 1];

    /* A live input cannot wait for CSV_SAMPLE_ROWS rows, so its header is chosen from fewer, and
       checked again as the others come. */
    bool is_provisional;
    struct buffer head; /* the text given out meanwhile */

    bool has_started;
    uint32_t held_size; /* of a possible footer that was kept for the next text */
    struct csv_bookmark bookmark;
};

/* The notes of one text. --resume hashes their bytes, so the struct must have no padding. */
struct csv_text_notes {
    uint32_t rows_start; /* past the header in the first text, and 0 in the others */
    uint32_t held_size;  /* as in struct csv_input */
};

struct csv_thread {
    struct csv_room room;
    struct buffer separators;
    struct csv_doubts doubts;
    uint32_t *header_columns; /* the found column of each name, if all fields are counted */
};

/* These take a struct csv_input, as record/format.h describes. */
struct boundaries csv_input_open(void *state, const struct query *query);
void csv_input_release(void *state);

/* The loop over the rows. */
bool csv_scan(struct records *records);
KERNEL_VARIANTS(csv_scan);

/* If all fields are counted, the loop calls this for each text, */
void csv_name_columns(struct records *records);
KERNEL_VARIANTS(csv_name_columns);

/* and this for each batch, whose first `count` records are rows that the cursor just gave. */
void csv_give_cells(struct records *records, const struct csv_cursor *cursor, size_t count);
KERNEL_VARIANTS(csv_give_cells);

#endif
