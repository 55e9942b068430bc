/* Finding the rows of CSV, and the cells in them. */
#ifndef PFCLI_FORMATS_CSV_ROWS_H
#define PFCLI_FORMATS_CSV_ROWS_H

#include "formats/columns.h"
#include "lines/rules.h"
#include "record/records.h"
#include "simd/dispatch.h"

/* Padded text that ends with a line end. */
struct csv_cursor {
    struct text text;
    uint8_t separator;
    struct buffer *bitmap;
    bool is_tsv;     /* so quotes are plain text */
    bool has_sequel; /* a row is known to follow the text */

    size_t position;       /* at the start of a row; at the faulty one if there is a fault */
    const char *fault;     /* found after the rows last returned */
    struct marks marks;    /* the separators of those rows */
    bool may_span_lines;   /* false if each of those rows is one line */
    bool may_have_doubled; /* false if no cell of theirs has a doubled quote */
    bool is_quote_open;    /* the fault is one that more text could mend */
};

/* Finds the next rows that are not empty: about `wanted`, which is at most BATCH_MAX / 2. */
size_t csv_split_rows(struct csv_cursor *cursor, size_t wanted, struct span rows[BATCH_ROOM]);
KERNEL_VARIANTS(csv_split_rows);

/* Whether only blanks, and a row's byte-order marks, precede this place in its field. */
static inline bool csv_is_field_start(const uint8_t *text, size_t at, uint8_t separator)
{
    while (at && is_blank(text[at - 1]) && text[at - 1] != separator)
        at--;
    if (at && text[at - 1] == separator)
        return true;
    while (at >= BOM_SIZE && starts_with_bom(text + at - BOM_SIZE))
        at -= BOM_SIZE;
    return at == 0 || is_line_end(text[at - 1]);
}

static ALWAYS_INLINE struct span csv_without_bom(const uint8_t *text, struct span row)
{
    while (UNLIKELY(starts_with_bom(text + row.start)))
        row.start += BOM_SIZE;
    return row;
}

/* Where the first line end from `from` is; there must be one. */
static inline uint32_t csv_line_end(const uint8_t *text, uint32_t from)
{
    while (!is_line_end(text[from]))
        from++;
    return from;
}

struct text csv_undouble(struct text doubled, struct arena *arena);

/* What a column of those rows holds: trimmed, and without its quotes. */
static ALWAYS_INLINE struct text csv_cell(const struct csv_cursor *cursor, struct span column,
                                          struct arena *arena)
{
    const uint8_t *text = cursor->text.data;
    column = span_trim(text, column);
    if (column.start == column.end || text[column.start] != '"' || cursor->is_tsv)
        return span_text(text, column);
    const struct text quoted =
        span_text(text, span_trim(text, (struct span){column.start + 1, column.end - 1}));
    return cursor->may_have_doubled ? csv_undouble(quoted, arena) : quoted;
}

/* Whether the column holds, without quotes, a word for a missing value. The tally notes NULL. */
bool csv_is_null(struct records *records, struct span column);

/* The same as csv_cell() for a record, in which such a word is empty. `text` is the cursor's. */
static ALWAYS_INLINE struct text csv_value(const struct csv_cursor *cursor, const uint8_t *text,
                                           struct span column, const struct nulls *nulls,
                                           struct records *records)
{
    struct text cell = span_text(text, column);
    /* Blanks and the quote are the lowest of the printable bytes. */
    if (UNLIKELY(cell.size == 0 || cell.data[0] <= '"' || cell.data[cell.size - 1] <= ' '))
        cell = csv_cell(cursor, column, &records->arena);
    if (UNLIKELY(nulls_may_have(nulls, cell)) && csv_is_null(records, column))
        cell.size = 0;
    return cell;
}

/* The cells of a row that a cursor just gave, one by one. Free `room` afterwards. */
struct csv_cells {
    const struct csv_cursor *cursor;
    struct span row;
    struct span column; /* of the last cell, as it is spelled */
    struct column_walk walk;
    struct arena room;
};

static inline struct csv_cells csv_cells_of(const struct csv_cursor *cursor, struct span row)
{
    return (struct csv_cells){.cursor = cursor, .row = row};
}

/* The cell is valid until the next call. */
bool csv_next_cell(struct csv_cells *cells, struct text *cell);
KERNEL_VARIANTS(csv_next_cell);

#endif
