/* The loop over the rows of CSV. Part of scan.c. */
#ifndef PFCLI_RECORD_CSV_SCAN_H
#define PFCLI_RECORD_CSV_SCAN_H

#include "record/csv_rows.h"
#include "record/select.h"

enum {
    /* Their text stays in the L1 cache until their columns are read. */
    CSV_ROWS_AT_ONCE = 128
};

static ALWAYS_INLINE void split_row(struct scanner *scanner, const struct column *columns,
                                    struct marks marks, struct span row)
{
    const uint8_t *text = scanner->text.data;
    marks.marking = MARK_BITMAP;
    struct column_walk walk = walk_start(marks, row);
    scanner->scratch.size = 0;
    for (size_t i = 0; i < scanner->selection->field_count; i++) {
        struct span column;
        struct text value = {0};
        if (walk_to(&walk, columns[i].index, &column)) {
            const bool has_doubled = csv_unquote(text, &column);
            value = span_text(text, column);
            if (has_doubled) {
                value = csv_undouble(value, scanner_scratch(scanner, row));
                scanner->scratch.size += value.size;
            }
        }
        scanner->values[columns[i].field] = value;
    }
}

bool PER_KERNEL(scan_csv)(struct scanner *scanner, const struct csv_layout *layout, size_t start)
{
    const struct text text = scanner->text;
    const struct text header = buffer_text(&layout->header);
    struct tally *tally = &scanner->result->tally;
    struct csv_cursor cursor = {text, layout->separator, &scanner->csv_separators,
                                .position = start};
    tally->lines = kernel()->count_lines(text);
    /* An input of nothing but empty rows has no columns. */
    while (layout->columns && cursor.position < text.size) {
        struct span *const rows = scanner->records;
        const size_t count = csv_split_rows(&cursor, CSV_ROWS_AT_ONCE, rows);
        for (size_t i = 0; i < count; i++) {
            const struct span row = csv_without_bom(text.data, rows[i]);
            if (UNLIKELY(text_equal(span_text(text.data, row), header)))
                continue;
            tally->records++;
            split_row(scanner, layout->columns, cursor.marks, row);
            if (!select_record(scanner, row))
                return false;
        }
        if (cursor.fault)
            return scanner_fail(scanner, cursor.position, cursor.fault);
    }
    return true;
}

#endif
