#include <config.h>

#include "formats/csv/rows.h"

#include "formats/columns_template.h"
#include "lines/spans_from_edges.h"
#include "simd/find_template.h"

/* What one block hands on to the next. */
struct csv_carries {
    uint64_t in_quotes;
    uint64_t may_open;
    uint64_t closed;
    uint64_t row_end;
    uint64_t separator_count;
    uint64_t quoted_line_ends;
    uint64_t doubled;
};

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

/* Notes the separators of a block, and returns the starts and ends of its rows. */
static ALWAYS_INLINE uint64_t csv_note_breaks(uint64_t separators, uint64_t row_ends,
                                              struct csv_carries *carries,
                                              struct block_marks *marks)
{
    *marks = (struct block_marks){separators, carries->separator_count};
    carries->separator_count += mask_count(separators);
    return row_ends ^ mask_next_byte(row_ends, &carries->row_end);
}

/* Does the same for a block that may have quotes. */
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

    carries->quoted_line_ends |= line_ends & quoted;
    const uint64_t edges =
        csv_note_breaks(separators & ~quoted, line_ends & ~quoted, carries, marks);

    const uint64_t after_closing = mask_next_byte(closing, &carries->closed);
    carries->doubled |= after_closing & quotes;
    const uint64_t suspects = after_closing & ~(breaks | quotes);
    const uint64_t faults = UNLIKELY(suspects) ? csv_find_faults(cursor, base, suspects) : 0;
    if (!UNLIKELY(faults))
        return edges;
    cursor->fault = "text follows a closing quote; a quote in a quoted field must be doubled";
    return edges & mask_below(mask_first(faults));
}

/* How far a search for rows has come. */
struct csv_progress {
    size_t base;
    struct block_marks *marks;
    uint32_t *edges;
    struct csv_carries carries;
};

/* Goes on up to a block with a quote. Most have none, and a loop of their own is much shorter. */
static ALWAYS_INLINE void csv_scan_unquoted(const struct csv_cursor *cursor,
                                            struct csv_progress *at, const uint32_t *enough)
{
    const struct text text = cursor->text;
    const uint8_t separator = cursor->separator;
    const uint64_t has_quoting = cursor->is_tsv ? 0 : UINT64_MAX;
    for (; at->base < text.size && at->edges < enough; at->base += BLOCK_SIZE) {
        const block loaded = block_load(text.data + at->base);
        if (UNLIKELY(block_equal(loaded, '"') & has_quoting))
            break;
        const uint64_t separators = block_equal(loaded, separator);
        const uint64_t line_ends = block_either(loaded, '\n', '\r');
        at->carries.may_open = (separators | line_ends) >> 63;
        const uint64_t edges = csv_note_breaks(separators, line_ends, &at->carries, at->marks++);
        at->edges += mask_positions(at->edges, edges, (uint32_t)at->base);
    }
}

size_t KERNEL(csv_split_rows)(struct csv_cursor *cursor, size_t wanted,
                              struct span rows[BATCH_ROOM])
{
    const struct text text = cursor->text;
    uint32_t edges[2 * BATCH_ROOM];
    const uint32_t *const enough = edges + 2 * wanted;
    cursor->fault = NULL;
    /* A walk may load the marks of two blocks past the last. */
    const size_t room = (text.size - cursor->position) / BLOCK_SIZE + 3;
    struct csv_progress at = {cursor->position,
                              (void *)buffer_reserve(cursor->bitmap, room * sizeof *at.marks),
                              edges,
                              {.may_open = 1, .row_end = 1}};
    while (!cursor->fault) {
        if (!(at.carries.in_quotes | at.carries.closed))
            csv_scan_unquoted(cursor, &at, enough);
        if (at.base >= text.size || at.edges >= enough)
            break;
        const uint64_t found = csv_scan_block(cursor, at.base, &at.carries, at.marks++);
        at.edges += mask_positions(at.edges, found, (uint32_t)at.base);
        at.base += BLOCK_SIZE;
    }
    cursor->may_span_lines = at.carries.quoted_line_ends != 0;
    cursor->marks =
        (struct marks){MARK_BITMAP, cursor->bitmap->data, (uint32_t)cursor->position, 0};

    cursor->may_have_doubled = at.carries.doubled != 0;
    cursor->position = at.base;
    const size_t count =
        spans_from_edges(rows, edges, (size_t)(at.edges - edges), text.size, &cursor->position);
    cursor->is_quote_open = at.base >= text.size && cursor->position < text.size && !cursor->fault;
    if (cursor->is_quote_open)
        cursor->fault = "a quote is not closed";
    return count;
}

bool KERNEL(csv_next_cell)(struct csv_cells *cells, struct text *cell)
{
    if (cells->walk.next_index == 0)
        cells->walk = walk_start(cells->cursor->marks, cells->row);
    if (!walk_to(&cells->walk, cells->walk.next_index, &cells->column))
        return false;
    arena_clear(&cells->room);
    *cell = csv_cell(cells->cursor, cells->column, &cells->room);
    return true;
}
