#include <config.h>

#include "formats/csv/all_cells.h"

#include "base/memory.h"
#include "record/found_columns.h"
#include "simd/primitives_template.h"

void KERNEL(csv_name_columns)(struct records *records)
{
    const struct csv_layout *layout = records->input;
    struct csv_thread *thread = records->thread;
    thread->header_columns = memory_resize(thread->header_columns, layout->width, sizeof(uint32_t));
    struct text names = buffer_text(&layout->names);
    for (uint32_t index = 0; index < layout->width; index++) {
        struct text name;
        text_split(&names, '\0', &name);
        thread->header_columns[index] = records->query->is_numbered
                                            ? records_numbered_column(records, index)
                                            : records_header_column(records, name, index);
    }
}

/* The positions of the separators, from the start of the marks to at least `end`. */
static const uint32_t *list_separators(struct buffer *room, struct marks marks, uint32_t end)
{
    const size_t size = ((size_t)marks_before(marks, end) + 2 * BLOCK_SIZE) * sizeof(uint32_t);
    uint32_t *positions = (void *)buffer_reserve(room, size);
    const struct block_marks *at = marks.source;
    for (uint32_t base = marks.origin; base <= end; base += BLOCK_SIZE, at++)
        mask_positions(positions + at->earlier, at->bits, base);
    return positions;
}

/* What is left of a row. */
struct row_rest {
    const uint32_t *separator; /* the next */
    struct span span;
    uint32_t cell_count;
    uint32_t record;
};

/* Takes a cell from each row, and drops the rows that have no more. Returns how many are left. */
static size_t give_column(struct found_column *column, struct row_rest *rows, size_t count,
                          const struct csv_cursor *cursor, struct arena *arena)
{
    struct found_value *values = found_column_extend(column, count);
    const struct csv_cursor local = *cursor;
    bool has_ended = false;
    for (size_t i = 0; i < count; i++) {
        struct row_rest *row = &rows[i];
        const uint32_t end = --row->cell_count ? *row->separator++ : row->span.end;
        const struct text cell = csv_cell(&local, (struct span){row->span.start, end}, arena);
        values[i] = (struct found_value){cell.data, (uint32_t)cell.size, row->record};
        row->span.start = end + 1;
        has_ended |= row->cell_count == 0;
    }
    if (!has_ended)
        return count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (rows[i].cell_count)
            rows[kept++] = rows[i];
    return kept;
}

/* The cells of one column are alike, so going down the columns makes the branches predictable. */
void KERNEL(csv_give_cells)(struct records *records, const struct csv_cursor *cursor, size_t count)
{
    if (count == 0)
        return;
    struct csv_thread *thread = records->thread;
    const uint32_t *separators =
        list_separators(&thread->separators, cursor->marks, records->spans[count - 1].end);
    struct row_rest rows[RECORDS_MAX];
    for (uint32_t i = 0; i < count; i++) {
        const struct span span = records->spans[i];
        const uint32_t before = marks_before(cursor->marks, span.start);
        rows[i] = (struct row_rest){separators + before, span,
                                    marks_before(cursor->marks, span.end) - before + 1, i};
    }
    /* The cells past a header's end are known to be empty. */
    const uint32_t width = ((const struct csv_layout *)records->input)->width;
    for (uint32_t index = 0; count && (index < width || records->query->is_numbered); index++) {
        const uint32_t column =
            index < width ? thread->header_columns[index] : records_numbered_column(records, index);
        if (records->found->is_overfull)
            return;
        count = give_column(&records->found->items[column], rows, count, cursor, &records->arena);
    }
}
