/* The loop over the rows of CSV. */
#ifndef PFCLI_FORMATS_CSV_SCAN_TEMPLATE_H
#define PFCLI_FORMATS_CSV_SCAN_TEMPLATE_H

#include "formats/csv/row_checks.h"
#include "formats/csv/rows_template.h"
#include "lines/split.h"
#include "record/elements_template.h"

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

/* A row can only repeat the header if one field's value starts like its name, in any case. */
struct name_probe {
    const struct text *value;
    size_t size;
    uint64_t mask;
    uint64_t start;
};

static inline struct name_probe name_probe_of(const struct scanner *scanner)
{
    const struct text name = buffer_text(&scanner->selection->fields[0].name);
    if (scanner->selection->is_numbered)
        return (struct name_probe){scanner->values, .size = SIZE_MAX};
    uint8_t start[sizeof(uint64_t)] = {0};
    const size_t size = min_size(name.size, sizeof start);
    memcpy(start, name.data, size);
    const uint64_t mask = mask_below(8 * size) & ~UINT64_C(0x2020202020202020);
    return (struct name_probe){scanner->values, name.size, mask, load_le64(start) & mask};
}

static ALWAYS_INLINE bool name_probe_hits(const struct name_probe *probe)
{
    return probe->value->size == probe->size &&
           (load_le64(probe->value->data) & probe->mask) == probe->start;
}

static inline bool may_start_with_name(const struct csv_layout *layout, const uint8_t *row)
{
    return layout->initials >> row[row[0] == '"'] % 64 & 1;
}

/* Takes the rows that the cursor just gave. Returns whether the scan goes on. */
static ALWAYS_INLINE bool scan_rows(struct scanner *scanner, const struct csv_layout *layout,
                                    const struct csv_cursor *cursor, size_t count)
{
    struct tally *tally = &scanner->result->tally;
    const struct name_probe probe = name_probe_of(scanner);
    const struct marks marks = cursor->marks;
    const uint32_t usual_separators = layout->checks_each_row ? UINT32_MAX : layout->width - 1;
    uint32_t passed = 0;
    tally->records += count;
    for (size_t i = 0; i < count; i++) {
        const struct span row = csv_without_bom(scanner->text.data, scanner->records[i]);
        const uint32_t separators = marks_before(marks, row.end) - passed;
        passed += separators;
        if (UNLIKELY(separators != usual_separators)) {
            const struct csv_ruling ruling = csv_check_row(layout, cursor, row, separators + 1);
            if (ruling.kind == CSV_FATAL)
                return scanner_fail(scanner, row.start, ruling.cause);
            if (ruling.kind == CSV_MALFORMED &&
                !scanner_skip(scanner, row, SKIP_MALFORMED, text_of(ruling.cause)))
                return false;
            tally->records -= ruling.kind == CSV_NO_RECORD;
            if (ruling.kind != CSV_RECORD)
                continue;
        }
        if (UNLIKELY(row.end - row.start == layout->header_size) &&
            may_start_with_name(layout, scanner->text.data + row.start) &&
            csv_shuffles_header(layout, cursor, row))
            return scanner_fail(scanner, row.start,
                                "the header comes again with its columns in another order; name "
                                "the files rather than joining them with cat");
        split_row(scanner, layout->columns, marks, row);
        if (UNLIKELY(name_probe_hits(&probe)) && csv_repeats_header(layout, cursor, row))
            tally->records--;
        else if (!select_record(scanner, row))
            return false;
    }
    return true;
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

bool KERNEL(scan_csv)(struct scanner *scanner, const struct csv_layout *layout, size_t start)
{
    const struct text text = scanner->text;
    struct csv_cursor cursor = {text, layout->separator, &scanner->csv_separators,
                                .position = start};
    scanner->result->tally.lines = KERNEL(count_lines)(text);
    /* An input of nothing but empty rows has no columns. */
    while (layout->columns && cursor.position < text.size) {
        size_t count = csv_split_rows(&cursor, CSV_ROWS_AT_ONCE, scanner->records);
        if (cursor.may_span_lines && csv_doubts_quotes(layout))
            count = stop_at_hidden_rows(layout, &cursor, scanner->records, count);
        if (!scan_rows(scanner, layout, &cursor, count))
            return false;
        if (cursor.fault)
            return scanner_fail(scanner, cursor.position, cursor.fault);
    }
    return true;
}

#endif
