/* Handing over every cell of the rows, for `pfcli columns`. */
#include <config.h>

#include "formats/csv/input.h"

#include <assert.h>

#include "base/memory.h"
#include "record/found_columns.h"
#include "simd/primitives_template.h"

void KERNEL(csv_name_columns)(struct records *records)
{
    const struct csv_input *input = records->input;
    struct csv_thread *thread = records->thread;
    thread->header_columns = memory_resize(thread->header_columns, input->width, sizeof(uint32_t));
    struct text names = buffer_text(&input->names);
    for (uint32_t index = 0; index < input->width; index++) {
        struct text name;
        text_split(&names, '\0', &name);
        thread->header_columns[index] = records->query->is_numbered
                                            ? records_numbered_column(records, index)
                                            : records_header_column(records, name, index);
    }
}

/* The positions of the separators, from the start of the marks to at least `end`. */
static const uint32_t *list_separators(struct buffer *room, struct csv_marks marks, uint32_t end)
{
    const size_t size = ((size_t)csv_marks_before(marks, end) + 2 * BLOCK_SIZE) * sizeof(uint32_t);
    uint32_t *positions = (void *)buffer_reserve(room, size);
    for (uint32_t i = 0; i <= (end - marks.start) / BLOCK_SIZE; i++)
        mask_positions_about(positions + marks.earlier[i], csv_marks_of_block(marks, i),
                             marks.start + i * BLOCK_SIZE, 8);
    return positions;
}

struct split_row {
    const uint32_t *separators;
    struct span span;
    uint32_t separator_count;
    uint32_t record;
};

/* An inner column has a separator on both sides in every row. */
static ALWAYS_INLINE struct span column_of(const struct split_row *row, size_t index, bool is_inner)
{
    return (struct span){is_inner || index ? row->separators[index - 1] + 1 : row->span.start,
                         is_inner || index < row->separator_count ? row->separators[index]
                                                                  : row->span.end};
}

/* One column of a batch. */
struct batch_column {
    const struct split_row *rows;
    size_t count;
    uint32_t index;
    uint32_t column; /* the found one */
};

static ALWAYS_INLINE void give_cells(struct records *records, const struct csv_cursor *cursor,
                                     struct batch_column cells, bool is_inner)
{
    const uint8_t *text = cursor->text.data;
    const struct csv_thread *thread = records->thread;
    struct found_value *values =
        found_column_extend(&records->found->items[cells.column], cells.count);
    for (const struct split_row *row = cells.rows; row < cells.rows + cells.count; row++) {
        const struct span span = column_of(row, cells.index, is_inner);
        const struct text cell = csv_is_plain(&thread->doubts, text, span.start, span.end)
                                     ? span_text(text, span)
                                     : csv_value(cursor, span, records);
        *values++ = (struct found_value){cell.data, (uint32_t)cell.size, row->record};
    }
}

/* Does the same if no step can drop a record. Cells that are spans of the text are then counted at
   once; see records_column_room(). */
static ALWAYS_INLINE void take_cells(struct records *records, const struct csv_cursor *cursor,
                                     struct batch_column cells, bool is_inner, struct span *room)
{
    const uint8_t *text = cursor->text.data;
    const struct csv_thread *thread = records->thread;
    struct span *out = room;
    for (const struct split_row *row = cells.rows; row < cells.rows + cells.count; row++) {
        const struct span span = column_of(row, cells.index, is_inner);
        /* Stored together, the two would go through a vector register. */
        out->start = span.start;
        if (csv_is_plain(&thread->doubts, text, span.start, span.end)) {
            out++->end = span.end;
            continue;
        }
        const struct text cell = csv_value(cursor, span, records);
        if (find_in_text(cursor->text, cell, out))
            out += cell.size != 0;
        else
            records_give(records, row->record, cells.column, cell);
    }
    records_take_column(records, cells.column, (size_t)(out - room));
}

static NEVER_INLINE void give_column(struct records *records, const struct csv_cursor *cursor,
                                     const struct batch_column *cells, uint32_t last_shared)
{
    const bool is_inner = cells->index && cells->index < last_shared;
    struct span *room = records_column_room(records);
    if (room && is_inner)
        take_cells(records, cursor, *cells, true, room);
    else if (room)
        take_cells(records, cursor, *cells, false, room);
    else if (is_inner)
        give_cells(records, cursor, *cells, true);
    else
        give_cells(records, cursor, *cells, false);
}

/* Drops the rows that end before the column. Returns the last column that all others have. */
static uint32_t keep_rows_with(struct split_row *rows, size_t *count, uint32_t index)
{
    uint32_t last = UINT32_MAX;
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        if (rows[i].separator_count < index)
            continue;
        last = rows[i].separator_count < last ? rows[i].separator_count : last;
        rows[kept++] = rows[i];
    }
    *count = kept;
    return last;
}

/* The cells of one column are alike, so going down the columns makes the branches predictable. */
void KERNEL(csv_give_cells)(struct records *records, const struct csv_cursor *cursor, size_t count)
{
    assert(count <= RECORDS_MAX);
    if (count == 0)
        return;
    struct csv_thread *thread = records->thread;
    const uint32_t *separators =
        list_separators(&thread->separators, cursor->marks, records->spans[count - 1].end);
    struct split_row rows[RECORDS_MAX];
    for (uint32_t i = 0; i < count; i++) {
        const struct span span = records->spans[i];
        const uint32_t before = csv_marks_before(cursor->marks, span.start);
        rows[i] = (struct split_row){separators + before, span,
                                     csv_marks_before(cursor->marks, span.end) - before, i};
    }
    /* The cells past a header's end are known to be empty. */
    const uint32_t width = ((const struct csv_input *)records->input)->width;
    uint32_t last_shared = keep_rows_with(rows, &count, 0);
    for (uint32_t index = 0; count && (index < width || records->query->is_numbered); index++) {
        const uint32_t column =
            index < width ? thread->header_columns[index] : records_numbered_column(records, index);
        if (records->found->is_overfull)
            return;
        give_column(records, cursor, &(struct batch_column){rows, count, index, column},
                    last_shared);
        if (index == last_shared)
            last_shared = keep_rows_with(rows, &count, index + 1);
    }
}
