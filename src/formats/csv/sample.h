/* The shapes of a CSV input's first rows, as each possible separator would split them. */
#ifndef PFCLI_FORMATS_CSV_SAMPLE_H
#define PFCLI_FORMATS_CSV_SAMPLE_H

#include "formats/csv/names.h"

enum {
    CSV_HEADER_ROWS = 100, /* the header is among these */
    CSV_SAMPLE_ROWS = CSV_HEADER_ROWS + 20,
    CSV_SEPARATORS_MAX = 4,
};

struct csv_shape {
    struct span row;
    uint32_t width;
    uint32_t reach;    /* columns up to the last that is filled */
    uint32_t filled;   /* none in a line that is not valid CSV */
    uint64_t numbers;  /* a bit for each of the first columns that holds a number, date or time */
    uint64_t words;    /* and for each that holds something else */
    uint64_t opening;  /* a hash of the first two cells */
    bool has_names;    /* all that the user gave, so always if there are none */
    bool follows_gap;  /* an empty line or row */
    bool is_prose;     /* a sentence, or a blank follows each separator */
    bool has_phrase;   /* a cell of several words */
    bool is_remark;    /* it starts with # */
    bool lists_fields; /* it is a #Fields: line, and the row is what follows that label */
};

/* Rows without a filled cell are left out. */
struct csv_sample {
    uint8_t separator;
    struct csv_shape rows[CSV_SAMPLE_ROWS];
    size_t count;
    bool is_complete; /* more text would not change it */
    const char *first_fault;
};

struct csv_samples {
    struct csv_sample items[CSV_SEPARATORS_MAX];
    size_t count;
    bool is_complete;        /* all of them are */
    struct text declaration; /* a first line such as sep=; with which Excel names the separator */
    size_t start;            /* past that line, or 0 if there is none */

    /* For a closer look at the rows. */
    struct csv_cursor cursor;
    struct csv_room room;
    struct csv_names names;
};

/* Takes padded whole lines. Makes one sample if TSV, -d or a sep= line settles the separator, and
   else one for each usual separator. */
struct csv_samples *csv_samples_take(const struct query *query, struct text text, bool is_tsv);
void csv_samples_free(struct csv_samples *samples);

/* The size of the `#Fields: ` that starts the header of a W3C or Zeek log; or 0. */
uint32_t csv_fields_label_size(struct text line);

#endif
