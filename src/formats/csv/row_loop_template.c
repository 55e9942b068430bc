/* The loop over the rows of CSV. */
#include <config.h>

#include "formats/csv/layout.h"

#include "formats/columns_template.h"
#include "formats/csv/all_cells.h"
#include "formats/csv/row_checks.h"
#include "formats/csv/rows.h"
#include "simd/find_template.h"

enum {
    /* Their text stays in the L1 cache until their columns are read. */
    ROWS_AT_ONCE = 128
};

static ALWAYS_INLINE void split_row(struct records *records, const struct query *query,
                                    const struct column *columns, const struct csv_cursor *cursor,
                                    struct span row, struct text *values)
{
    struct marks marks = cursor->marks;
    marks.marking = MARK_BITMAP;
    struct column_walk walk = walk_start(marks, row);
    for (size_t i = 0; i < query->field_count; i++) {
        struct span column;
        values[columns[i].field] = walk_to(&walk, columns[i].index, &column)
                                       ? csv_value(cursor, column, &query->nulls, records)
                                       : (struct text){0};
    }
}

static ALWAYS_INLINE struct text first_cell(struct records *records,
                                            const struct csv_cursor *cursor, struct span row)
{
    struct marks marks = cursor->marks;
    marks.marking = MARK_BITMAP;
    struct column_walk walk = walk_start(marks, row);
    return csv_cell(cursor, (struct span){row.start, take_mark(&walk, 0)}, &records->arena);
}

static bool submit(struct records *records, const struct csv_cursor *cursor, size_t count)
{
    if (records->query->request.finds_fields)
        KERNEL(csv_give_cells)(records, cursor, count);
    return records_submit(records, count);
}

/* A row can only repeat the header if the first field's value starts like its name, in any case. */
struct name_probe {
    size_t size;
    uint64_t mask;
    uint64_t start;
};

static struct name_probe name_probe_of(const struct csv_layout *layout)
{
    const struct query *query = layout->query;
    if (query->is_numbered)
        return (struct name_probe){.size = SIZE_MAX};
    const struct text name = query->request.finds_fields ? text_of((const char *)layout->names.data)
                                                         : query_field_name(query, 0);
    uint8_t start[sizeof(uint64_t)] = {0};
    const size_t size = min_size(name.size, sizeof start);
    memcpy(start, name.data, size);
    const uint64_t mask = mask_below(8 * size) & ~UINT64_C(0x2020202020202020);
    return (struct name_probe){name.size, mask, load_le64(start) & mask};
}

static ALWAYS_INLINE bool name_probe_hits(struct name_probe probe, struct text value)
{
    return value.size == probe.size && (load_le64(value.data) & probe.mask) == probe.start;
}

static ALWAYS_INLINE struct csv_ruling judge_row(const struct csv_layout *layout,
                                                 const struct csv_cursor *cursor, struct span row,
                                                 uint32_t width)
{
    const uint8_t *start = cursor->text.data + row.start;
    if (UNLIKELY(row.end - row.start == layout->header.size) &&
        layout->initials >> start[start[0] == '"'] % 64 & 1 &&
        csv_shuffles_header(layout, cursor, row))
        return (struct csv_ruling){CSV_FATAL,
                                   "the header comes again with its columns in another order; name "
                                   "the files rather than joining them with cat"};
    const bool is_odd = layout->odd_starts[start[0]] ||
                        (width == 1 && layout->odd_ends[cursor->text.data[row.end - 1]]);
    return UNLIKELY(width != layout->width || is_odd) ? csv_check_row(layout, cursor, row, width)
                                                      : (struct csv_ruling){.kind = CSV_RECORD};
}

/* Takes the rows that the cursor just gave. Returns whether the scan goes on. */
static bool take_rows(struct records *records, const struct csv_cursor *cursor,
                      const struct span *rows, size_t row_count)
{
    const struct csv_layout *layout = records->input;
    const struct name_probe probe = name_probe_of(layout);
    const struct query *query = records->query;
    const bool finds_fields = query->request.finds_fields;
    /* Its marks are the line ends between the rows. */
    const bool is_one_column = layout->separator == CSV_ONE_COLUMN;
    uint32_t passed = 0;
    size_t count = 0;
    records->tally->records += row_count;
    for (size_t i = 0; i < row_count; i++) {
        const struct span row = csv_without_bom(cursor->text.data, rows[i]);
        const uint32_t separators = marks_before(cursor->marks, row.end) - passed;
        passed += separators;
        const uint32_t width = is_one_column ? 1 : separators + 1;
        const struct csv_ruling ruling = judge_row(layout, cursor, row, width);
        if (UNLIKELY(ruling.kind != CSV_RECORD)) {
            if (ruling.kind == CSV_FATAL)
                return submit(records, cursor, count) &&
                       records_fail(records, row.start, ruling.cause);
            if (ruling.kind == CSV_MALFORMED)
                records_skip_malformed(records, row, ruling.cause);
            records->tally->records -= ruling.kind == CSV_NO_RECORD;
            continue;
        }
        struct text *values = records->values + count * records->width;
        split_row(records, query, layout->columns, cursor, row, values);
        const struct text first =
            UNLIKELY(finds_fields) ? first_cell(records, cursor, row) : values[0];
        if (UNLIKELY(name_probe_hits(probe, first)) && csv_repeats_header(layout, cursor, row)) {
            records->tally->records--;
            continue;
        }
        records->spans[count++] = row;
        if (UNLIKELY(count == records->capacity)) {
            if (!submit(records, cursor, count))
                return false;
            count = 0;
        }
    }
    return submit(records, cursor, count);
}

/* Makes a fault of the first row in which stray quotes hide others. Returns how many precede it. */
static size_t stop_at_hidden_rows(const struct csv_layout *layout, struct csv_cursor *cursor,
                                  const struct span *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (find_either(cursor->text.data, rows[i].start, rows[i].end, '\n', '\r') < rows[i].end &&
            csv_hides_rows(layout, cursor, rows[i])) {
            cursor->position = rows[i].start;
            cursor->fault =
                "a quoted field holds lines that look like whole rows; if it is one "
                "value, give -d with --csv; if quotes are plain text, use -d without --csv";
            return i;
        }
    }
    return count;
}

bool KERNEL(csv_scan)(struct records *records)
{
    const struct csv_layout *layout = records->input;
    struct csv_thread *thread = records->thread;
    struct csv_cursor cursor = {records->text, layout->separator, .bitmap = &thread->bitmap,
                                .is_tsv = layout->is_tsv};
    if (layout->columns && records->query->request.finds_fields)
        KERNEL(csv_name_columns)(records);
    struct csv_text_notes notes = {0};
    if (records->layout.size)
        memcpy(&notes, records->layout.data, sizeof notes);
    cursor.position = notes.rows_start;
    cursor.has_sequel = notes.held_size > 0;
    struct line_census census = {0};
    /* An input of nothing but empty rows has no columns. */
    while (layout->columns && cursor.position < cursor.text.size) {
        struct span rows[BATCH_ROOM];
        size_t count = KERNEL(csv_split_rows)(&cursor, ROWS_AT_ONCE, rows);
        for (size_t i = 0; i < count && !cursor.may_span_lines; i++)
            census_add(&census, cursor.text.data, rows[i]);
        if (cursor.may_span_lines && csv_doubts_quotes(layout))
            count = stop_at_hidden_rows(layout, &cursor, rows, count);
        if (!take_rows(records, &cursor, rows, count))
            return false;
        if (cursor.fault)
            return records_fail(records, cursor.position, cursor.fault);
    }
    records->tally->lines = census_lines(census, cursor.text);
    return true;
}
