/* Finding the rows of CSV, and the cells in them. */
#ifndef PFCLI_FORMATS_CSV_ROWS_H
#define PFCLI_FORMATS_CSV_ROWS_H

#include "lines/rules.h"
#include "record/records.h"
#include "simd/dispatch.h"

/* Where the separators outside quotes are, in the blocks of text from `start`.

       text    a,"b,c",d
       bits    010000010

   Bits past the last row that was split have any value. They are loaded, but change no result. */
struct csv_marks {
    const uint8_t *bits;     /* one for each byte of text, the first lowest */
    const uint32_t *earlier; /* by block, how many the blocks before it have */
    uint32_t start;
};

static ALWAYS_INLINE uint64_t csv_marks_of_block(struct csv_marks marks, size_t index)
{
    return load_le64(marks.bits + index * sizeof(uint64_t));
}

static ALWAYS_INLINE uint32_t csv_marks_before(struct csv_marks marks, uint32_t position)
{
    const uint32_t bit = position - marks.start;
    return marks.earlier[bit / BLOCK_SIZE] +
           mask_count(csv_marks_of_block(marks, bit / BLOCK_SIZE) & mask_below(bit % BLOCK_SIZE));
}

static ALWAYS_INLINE uint32_t csv_marks_within(struct csv_marks marks, struct span row)
{
    return csv_marks_before(marks, row.end) - csv_marks_before(marks, row.start);
}

/* The marks of the next 57 to 64 bytes. */
static ALWAYS_INLINE uint64_t csv_marks_from(struct csv_marks marks, uint32_t position)
{
    const uint32_t bit = position - marks.start;
    return load_le64(marks.bits + bit / 8) >> bit % 8;
}

/* Passes over some separators in the rest of a row, and finds the next. The row's end stands in
   for one that is missing. The rest may start just past that end. */
static ALWAYS_INLINE uint32_t csv_marks_find(struct csv_marks marks, struct span rest,
                                             uint32_t passed)
{
    uint64_t ahead = csv_marks_from(marks, rest.start);
    if (UNLIKELY(passed >= mask_count(ahead))) {
        do {
            passed -= mask_count(ahead);
            rest.start += BLOCK_SIZE - (rest.start - marks.start) % 8;
            if (rest.start >= rest.end)
                return rest.end;
            ahead = csv_marks_from(marks, rest.start);
        } while (passed >= mask_count(ahead));
        ahead = mask_without_firsts(ahead, passed);
    } else {
        /* Here `passed` is often a constant. */
        ahead = mask_without_firsts(ahead, passed);
    }
    const uint32_t mark = rest.start + mask_first(ahead);
    return mark < rest.end ? mark : rest.end;
}

/* The memory that a cursor works in. All zero is empty. */
struct csv_room {
    struct buffer marks;
    struct arena cell; /* for csv_next_cell() */
};

void csv_room_free(struct csv_room *room);

/* A place in padded text that ends with a line end. */
struct csv_cursor {
    struct text text;
    uint8_t separator;
    struct csv_room *room;
    bool is_tsv;     /* so quotes are plain text */
    bool has_sequel; /* a row is known to follow the text */

    size_t position;        /* at the start of a row; at the faulty one if there is a fault */
    const char *fault;      /* found after the rows last returned */
    struct csv_marks marks; /* of those rows */
    bool may_span_lines;    /* false if each of those rows is one line */
    bool may_have_doubled;  /* false if no cell of theirs has a doubled quote */
    bool is_quote_open;     /* the fault is one that more text could mend */
};

/* Finds the next rows that are not empty. It reads about `reach` bytes at a time, until a row has
   ended or the batch is full. */
size_t csv_split_rows(struct csv_cursor *cursor, size_t reach, struct span rows[BATCH_ROOM]);
KERNEL_VARIANTS(csv_split_rows);

/* Finds the first row from a position. Returns false at the text's end, or at a fault. */
bool csv_row_from(struct csv_cursor *cursor, size_t position, struct span *row);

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

static inline size_t csv_after_line_end(struct text text, size_t end)
{
    return end + (text_starts(text_after(text, end), "\r\n") ? 2 : 1);
}

/* Makes one quote of each two. The result is in the arena, unless there were none. */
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

/* The same as csv_cell() for a record, in which such a word is empty. */
static ALWAYS_INLINE struct text csv_value(const struct csv_cursor *cursor, struct span column,
                                           struct records *records)
{
    struct text cell = csv_cell(cursor, column, &records->arena);
    if (UNLIKELY(nulls_may_have(&records->query->nulls, cell)) && csv_is_null(records, column))
        cell.size = 0;
    return cell;
}

/* By a column's first byte, a bit for each size, modulo 32, at which it needs csv_value(). A quote
   or a blank has all bits, and N has bit 4 if NULL is a missing value. */
struct csv_doubts {
    uint32_t sizes[UINT8_MAX + 1];
};

void csv_doubts_init(struct csv_doubts *doubts, uint8_t separator, const struct nulls *nulls);

/* A quick test that a column is not empty, and that csv_value() would leave it as it is. */
static ALWAYS_INLINE bool csv_is_plain(const struct csv_doubts *doubts, const uint8_t *text,
                                       size_t start, size_t end)
{
    return !UNLIKELY(doubts->sizes[text[start]] >> (end - start) % 32 & 1) &&
           !UNLIKELY(text[end - 1] <= ' ');
}

/* The cells of a row that a cursor just gave, one by one. */
struct csv_cells {
    const struct csv_cursor *cursor;
    struct span rest;
    struct span column; /* of the last cell, as it is spelled */
};

static inline struct csv_cells csv_cells_of(const struct csv_cursor *cursor, struct span row)
{
    return (struct csv_cells){.cursor = cursor, .rest = row};
}

/* The cell is valid until the next call with the same cursor. */
bool csv_next_cell(struct csv_cells *cells, struct text *cell);
KERNEL_VARIANTS(csv_next_cell);

#endif
