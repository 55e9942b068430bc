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
        mask_positions_about(positions + at->earlier, at->bits, base, 8);
    return positions;
}

struct split_row {
    const uint32_t *separators;
    struct span span;
    uint32_t separator_count;
    uint32_t record;
};

/* An inner column has a separator on both sides in every row. */
static ALWAYS_INLINE void give_cells(struct found_value *values, const struct split_row *rows,
                                     size_t count, size_t index, bool is_inner,
                                     const struct csv_cursor *cursor, struct records *records)
{
    const uint8_t *text = cursor->text.data;
    const struct nulls *nulls = &records->query->nulls;
    for (const struct split_row *row = rows; row < rows + count; row++) {
        const struct span column = {
            is_inner || index ? row->separators[index - 1] + 1 : row->span.start,
            is_inner || index < row->separator_count ? row->separators[index] : row->span.end};
        const struct text cell = csv_value(cursor, text, column, nulls, records);
        *values++ = (struct found_value){cell.data, (uint32_t)cell.size, row->record};
    }
}

static NEVER_INLINE void give_column(struct found_value *values, const struct split_row *rows,
                                     size_t count, uint32_t index, uint32_t last_shared,
                                     const struct csv_cursor *cursor, struct records *records)
{
    if (index && index < last_shared)
        give_cells(values, rows, count, index, true, cursor, records);
    else
        give_cells(values, rows, count, index, false, cursor, records);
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
    if (count == 0)
        return;
    struct csv_thread *thread = records->thread;
    const uint32_t *separators =
        list_separators(&thread->separators, cursor->marks, records->spans[count - 1].end);
    struct split_row rows[RECORDS_MAX];
    for (uint32_t i = 0; i < count; i++) {
        const struct span span = records->spans[i];
        const uint32_t before = marks_before(cursor->marks, span.start);
        rows[i] = (struct split_row){separators + before, span,
                                     marks_before(cursor->marks, span.end) - before, i};
    }
    /* The cells past a header's end are known to be empty. */
    const uint32_t width = ((const struct csv_layout *)records->input)->width;
    uint32_t last_shared = keep_rows_with(rows, &count, 0);
    for (uint32_t index = 0; count && (index < width || records->query->is_numbered); index++) {
        const uint32_t column =
            index < width ? thread->header_columns[index] : records_numbered_column(records, index);
        if (records->found->is_overfull)
            return;
        give_column(found_column_extend(&records->found->items[column], count), rows, count, index,
                    last_shared, cursor, records);
        if (index == last_shared)
            last_shared = keep_rows_with(rows, &count, index + 1);
    }
}
