/* A stretch of text is read in three passes: its bytes become masks, the few blocks with quotes are
   corrected, and the masks become rows. No pass has a branch on whether a block has quotes. */
#include <config.h>

#include "formats/csv/rows.h"

#include <assert.h>

#include "lines/split.h"
#include "simd/find_template.h"

enum {
    STRETCH_BLOCKS_MAX = 1024
};

struct csv_stretch {
    size_t start; /* in the text */
    size_t block_count;
    uint8_t *separators; /* its part of the cursor's marks */
    uint32_t *earlier;
    /* The blocks in which a row may start or end: those with a line end or just after one. */
    uint32_t ending_blocks[STRETCH_BLOCKS_MAX + 1];
    size_t ending_count;
    uint64_t line_ends[STRETCH_BLOCKS_MAX];
    /* The blocks that have quotes, and then block_count. */
    uint32_t quoted_blocks[STRETCH_BLOCKS_MAX + 1];
    uint64_t quotes[STRETCH_BLOCKS_MAX];
};

/* What one block hands on to the next. */
struct csv_carries {
    uint64_t in_quotes;        /* all ones if it ends in quotes */
    uint64_t may_open;         /* 1 if a quote that came next is known to open quotes */
    uint64_t closed;           /* 1 if it ends with a closing quote */
    uint64_t row_end;          /* 1 if it ends with a line end outside quotes */
    uint64_t quoted_line_ends; /* not 0 once there has been one */
    uint64_t doubled;          /* not 0 once a quote has been doubled */
    uint32_t separator_count;
};

static ALWAYS_INLINE void csv_classify_as(const struct csv_cursor *cursor,
                                          struct csv_stretch *stretch, bool has_quoting)
{
    const uint8_t *text = cursor->text.data + stretch->start;
    const uint8_t separator = cursor->separator;
    const size_t count = stretch->block_count;
    uint8_t *separators = stretch->separators;
    size_t listed = 0;
    size_t endings = 0;
    uint64_t last_end = UINT64_MAX;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        const block loaded = block_load(text + i * BLOCK_SIZE);
        store_le64(separators + i * sizeof(uint64_t), block_equal(loaded, separator));
        const uint64_t line_ends = stretch->line_ends[i] = block_either(loaded, '\n', '\r');
        stretch->ending_blocks[endings] = (uint32_t)i;
        endings += (line_ends | last_end >> 63) != 0;
        last_end = line_ends;
        if (has_quoting) {
            const uint64_t quotes = stretch->quotes[i] = block_equal(loaded, '"');
            stretch->quoted_blocks[listed] = (uint32_t)i;
            listed += quotes != 0;
        }
    }
    stretch->quoted_blocks[listed] = (uint32_t)count;
    stretch->ending_count = endings;
}

static NEVER_INLINE void csv_classify(const struct csv_cursor *cursor, struct csv_stretch *stretch)
{
    if (cursor->is_tsv)
        csv_classify_as(cursor, stretch, false);
    else
        csv_classify_as(cursor, stretch, true);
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

/* The suspects are bytes that follow a closing quote and do not end the cell. Blanks up to its end
   are forgiven, as in "a" ,b. Returns the suspects from the first that is a fault. */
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

/* Takes from a block's masks what is in quotes. Returns the bytes that wrongly follow a quote. */
static ALWAYS_INLINE uint64_t csv_unmark_block(const struct csv_cursor *cursor,
                                               struct csv_stretch *stretch, size_t index,
                                               struct csv_carries *carries)
{
    const size_t base = stretch->start + index * BLOCK_SIZE;
    uint8_t *marks = stretch->separators + index * sizeof(uint64_t);
    const uint64_t separators = load_le64(marks);
    const uint64_t line_ends = stretch->line_ends[index];
    const uint64_t breaks = separators | line_ends;
    uint64_t quotes = stretch->quotes[index];
    const uint64_t quoted = csv_find_quoted(cursor, base, &quotes, breaks, carries);
    const uint64_t closing = quotes & ~quoted;
    carries->in_quotes = mask_spread_last(quoted);
    carries->may_open = (breaks | closing) >> 63;
    carries->quoted_line_ends |= line_ends & quoted;
    store_le64(marks, separators & ~quoted);
    stretch->line_ends[index] = line_ends & ~quoted;

    const uint64_t after_closing = mask_next_byte(closing, &carries->closed);
    carries->doubled |= after_closing & quotes;
    const uint64_t suspects = after_closing & ~(breaks | quotes);
    return UNLIKELY(suspects) ? csv_find_faults(cursor, base, suspects) : 0;
}

/* Visits the blocks that have quotes, or that follow an open or just closed one. Returns where the
   first fault is, past which the masks are not corrected; or else returns SIZE_MAX. */
static NEVER_INLINE size_t csv_unmark_quoted(const struct csv_cursor *cursor,
                                             struct csv_stretch *stretch, struct csv_carries *kept)
{
    struct csv_carries carries = *kept;
    const uint32_t *listed = stretch->quoted_blocks;
    size_t fault = SIZE_MAX;
    for (size_t i = 0;; i++) {
        const uint64_t gap = *listed - i;
        if (!UNLIKELY((carries.in_quotes | carries.closed) & (gap != 0))) {
            /* Skip to the next block with quotes. If blocks lie between, nothing is known of the
               byte before it, and csv_find_quoted() will look at the text. */
            carries.may_open &= gap == 0;
            i = *listed++;
            if (i == stretch->block_count)
                break;
        }
        const uint64_t faults = csv_unmark_block(cursor, stretch, i, &carries);
        if (UNLIKELY(faults)) {
            fault = stretch->start + i * BLOCK_SIZE + mask_first(faults);
            break;
        }
    }
    *kept = carries;
    return fault;
}

/* Lists the starts and ends of rows, and counts the separators. Ends the stretch early if the edges
   come to `full`. Returns the end of the list. */
static NEVER_INLINE uint32_t *csv_list_edges(struct csv_stretch *stretch,
                                             struct csv_carries *carries, uint32_t *edges,
                                             const uint32_t *full)
{
    const uint32_t start = (uint32_t)stretch->start;
    const uint32_t *listed = stretch->ending_blocks;
    const uint32_t *const end = listed + stretch->ending_count;
    uint64_t row_end = carries->row_end;
    for (; listed < end && edges < full; listed++) {
        const uint64_t row_ends = stretch->line_ends[*listed];
        edges += mask_positions(edges, row_ends ^ mask_next_byte(row_ends, &row_end),
                                start + *listed * BLOCK_SIZE);
    }
    if (listed < end)
        stretch->block_count = *listed;
    carries->row_end = row_end;

    const uint8_t *separators = stretch->separators;
    uint32_t *earlier = stretch->earlier;
    const size_t count = stretch->block_count;
    uint32_t separator_count = carries->separator_count;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        earlier[i] = separator_count;
        separator_count += mask_count(load_le64(separators + i * sizeof(uint64_t)));
    }
    carries->separator_count = separator_count;
    return edges;
}

size_t KERNEL(csv_split_rows)(struct csv_cursor *cursor, size_t reach, struct span rows[BATCH_ROOM])
{
    const struct text text = cursor->text;
    assert(reach > 0 && cursor->position <= text.size && text.size <= INT32_MAX);
    /* A search may load the marks of two blocks past the last. */
    const size_t room = (text.size - cursor->position) / BLOCK_SIZE + 3;
    struct csv_stretch stretch;
    stretch.start = cursor->position;
    stretch.separators =
        buffer_reserve(&cursor->room->marks, room * (sizeof(uint64_t) + sizeof(uint32_t)));
    stretch.earlier = (void *)(stretch.separators + room * sizeof(uint64_t));
    cursor->marks =
        (struct csv_marks){stretch.separators, stretch.earlier, (uint32_t)cursor->position};

    uint32_t edges[2 * BATCH_ROOM];
    uint32_t *edges_end = edges;
    struct csv_carries carries = {.may_open = 1, .row_end = 1};
    size_t fault = SIZE_MAX;
    while (stretch.start < text.size && edges_end < edges + 2 && fault == SIZE_MAX) {
        const size_t size = min_size(reach, text.size - stretch.start);
        stretch.block_count = min_size((size - 1) / BLOCK_SIZE + 1, STRETCH_BLOCKS_MAX);
        csv_classify(cursor, &stretch);
        fault = csv_unmark_quoted(cursor, &stretch, &carries);
        edges_end = csv_list_edges(&stretch, &carries, edges_end, edges + BATCH_MAX);
        stretch.start += stretch.block_count * BLOCK_SIZE;
        stretch.separators += stretch.block_count * sizeof(uint64_t);
        stretch.earlier += stretch.block_count;
    }
    assert(edges_end <= edges + BATCH_MAX + BLOCK_SIZE);
    cursor->may_span_lines = carries.quoted_line_ends != 0;
    cursor->may_have_doubled = carries.doubled != 0;
    cursor->fault = fault < stretch.start
                        ? "text follows a closing quote; a quote in a quoted field must be doubled"
                        : NULL;
    cursor->position = stretch.start;
    const size_t count = spans_from_edges(rows, edges, (size_t)(edges_end - edges),
                                          min_size(fault, text.size), &cursor->position);
    cursor->is_quote_open =
        stretch.start >= text.size && cursor->position < text.size && !cursor->fault;
    if (cursor->is_quote_open)
        cursor->fault = "a quote is not closed";
    return count;
}

bool KERNEL(csv_next_cell)(struct csv_cells *cells, struct text *cell)
{
    if (cells->rest.start > cells->rest.end)
        return false;
    cells->column =
        (struct span){cells->rest.start, csv_marks_find(cells->cursor->marks, cells->rest, 0)};
    cells->rest.start = cells->column.end + 1;
    arena_clear(&cells->cursor->room->cell);
    *cell = csv_cell(cells->cursor, cells->column, &cells->cursor->room->cell);
    return true;
}
