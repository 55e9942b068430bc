/* Finding the rows of CSV, the separators in them, and what a column holds. */
#ifndef PFCLI_FORMATS_CSV_ROWS_TEMPLATE_H
#define PFCLI_FORMATS_CSV_ROWS_TEMPLATE_H

#include "base/buffer.h"
#include "formats/columns_template.h"
#include "lines/rules.h"
#include "simd/find_template.h"

/* Padded text that ends with a line end. */
struct csv_cursor {
    struct text text;
    uint8_t separator;
    struct buffer *bitmap;

    size_t position;     /* at the start of a row; at the faulty one if there is a fault */
    const char *fault;   /* found after the rows last returned */
    struct marks marks;  /* the separators of those rows */
    bool may_span_lines; /* false if each of those rows is one line */
    bool is_quote_open;  /* the fault is one that more text could mend */
};

/* What one block hands on to the next. */
struct csv_carries {
    uint64_t in_quotes;
    uint64_t may_open;
    uint64_t closed;
    uint64_t row_end;
    uint64_t separator_count;
    uint64_t quoted_line_ends;
};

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

/* Which bytes are in quotes. Takes from *quotes those that are mere text, as in 5" disk. */
static ALWAYS_INLINE uint64_t csv_find_quoted(const struct csv_cursor *cursor, size_t base,
                                              uint64_t *quotes, uint64_t breaks,
                                              const struct csv_carries *carries)
{
    uint64_t may_open = breaks << 1 | carries->may_open;
    for (;;) {
        const uint64_t quoted = mask_between_quotes(*quotes) ^ carries->in_quotes;
        const uint64_t strays = *quotes & quoted & ~(may_open | (*quotes & ~quoted) << 1);
        if (!UNLIKELY(strays))
            return quoted;
        const uint64_t first = strays & (0 - strays);
        if (csv_is_field_start(cursor->text.data, base + mask_first(strays), cursor->separator))
            may_open |= first;
        else
            *quotes ^= first;
    }
}

/* Blanks after a closing quote are forgiven. Returns the suspects from the first that is not. */
static inline uint64_t csv_find_faults(const struct csv_cursor *cursor, size_t base,
                                       uint64_t suspects)
{
    for (suspects &= mask_below(cursor->text.size - base); suspects;
         suspects = mask_without_first(suspects)) {
        const uint8_t *at = cursor->text.data + base + mask_first(suspects);
        while (is_blank(*at) && *at != cursor->separator)
            at++;
        if (*at != cursor->separator && !is_line_end(*at))
            break;
    }
    return suspects;
}

/* Returns the starts and ends of rows in one block, and notes its separators. */
static ALWAYS_INLINE uint64_t csv_scan_block(struct csv_cursor *cursor, size_t base,
                                             struct csv_carries *carries, struct block_marks *marks)
{
    const block loaded = block_load(cursor->text.data + base);
    const uint64_t separators = block_equal(loaded, cursor->separator);
    const uint64_t line_ends = block_either(loaded, '\n', '\r');
    const uint64_t breaks = separators | line_ends;
    uint64_t quotes = block_equal(loaded, '"');
    const uint64_t quoted = csv_find_quoted(cursor, base, &quotes, breaks, carries);
    const uint64_t closing = quotes & ~quoted;
    carries->in_quotes = mask_spread_last(quoted);
    carries->may_open = (breaks | closing) >> 63;

    *marks = (struct block_marks){separators & ~quoted, carries->separator_count};
    carries->separator_count += mask_count(separators & ~quoted);
    carries->quoted_line_ends |= line_ends & quoted;
    const uint64_t row_ends = line_ends & ~quoted;
    const uint64_t edges = row_ends ^ mask_next_byte(row_ends, &carries->row_end);

    const uint64_t suspects = mask_next_byte(closing, &carries->closed) & ~(breaks | quotes);
    const uint64_t faults = UNLIKELY(suspects) ? csv_find_faults(cursor, base, suspects) : 0;
    if (!UNLIKELY(faults))
        return edges;
    cursor->fault = "text follows a closing quote; a quote in a quoted field must be doubled";
    return edges & mask_below(mask_first(faults));
}

/* Finds the next rows that are not empty: about `wanted`, which is at most BATCH_MAX / 2. */
static inline size_t csv_split_rows(struct csv_cursor *cursor, size_t wanted,
                                    struct span rows[BATCH_ROOM])
{
    const struct text text = cursor->text;
    uint32_t *const edges = &rows->start;
    struct csv_carries carries = {.may_open = 1, .row_end = 1};
    size_t count = 0;
    size_t base = cursor->position;
    cursor->fault = NULL;
    /* A walk may load the marks of two blocks past the last. */
    const size_t room = (text.size - base) / BLOCK_SIZE + 3;
    struct block_marks *marks = (void *)buffer_reserve(cursor->bitmap, room * sizeof *marks);
    for (; base < text.size && count < 2 * wanted && !cursor->fault; base += BLOCK_SIZE)
        count += mask_positions(edges + count, csv_scan_block(cursor, base, &carries, marks++),
                                (uint32_t)base);
    cursor->may_span_lines = carries.quoted_line_ends != 0;
    cursor->marks =
        (struct marks){MARK_BITMAP, cursor->bitmap->data, (uint32_t)cursor->position, 0};

    while (count && edges[count - 1] >= text.size)
        count--;
    cursor->is_quote_open = count % 2 && base >= text.size && !cursor->fault;
    if (cursor->is_quote_open)
        cursor->fault = "a quote is not closed";
    cursor->position = count % 2 ? edges[count - 1] : min_size(base, text.size);
    return count / 2;
}

static ALWAYS_INLINE struct span csv_without_bom(const uint8_t *text, struct span row)
{
    while (UNLIKELY(starts_with_bom(text + row.start)))
        row.start += BOM_SIZE;
    return row;
}

/* Trims a column and takes off its quotes. Returns whether doubled quotes remain in it. */
static ALWAYS_INLINE bool csv_unquote(const uint8_t *text, struct span *column)
{
    *column = span_trim(text, *column);
    if (column->start == column->end || text[column->start] != '"')
        return false;
    *column = span_trim(text, (struct span){column->start + 1, column->end - 1});
    return find_byte(text, column->start, column->end, '"') < column->end;
}

static inline struct text csv_undouble(struct text doubled, uint8_t *room)
{
    size_t size = 0;
    for (size_t at = 0; at < doubled.size; at += doubled.data[at] == '"' ? 2 : 1)
        room[size++] = doubled.data[at];
    return (struct text){room, size};
}

/* The cells of a row that a cursor just gave, one by one. Free `room` afterwards. */
struct csv_cells {
    const uint8_t *text;
    struct column_walk walk;
    struct buffer room;
};

static inline struct csv_cells csv_cells_of(const struct csv_cursor *cursor, struct span row)
{
    return (struct csv_cells){cursor->text.data, walk_start(cursor->marks, row), {0}};
}

/* The cell is valid until the next call. */
static inline bool csv_next_cell(struct csv_cells *cells, struct text *cell)
{
    struct span column;
    if (!walk_to(&cells->walk, cells->walk.next_index, &column))
        return false;
    const bool has_doubled = csv_unquote(cells->text, &column);
    *cell = span_text(cells->text, column);
    if (has_doubled)
        *cell = csv_undouble(*cell, buffer_reserve(&cells->room, cell->size));
    return true;
}

#endif
