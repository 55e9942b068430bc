/* --report=text: a line for each row, with tabs between its columns. */
#include <config.h>

#include "base/memory.h"
#include "report/fact_sheet.h"
#include "report/numbers.h"
#include "report/style.h"
#include "terminal/output.h"

/* The rows of one label share a line. */
static void append_line(struct buffer *out, const struct table *table, size_t index, size_t rows)
{
    const struct row *row = &table->rows[index];
    if (row->label.size) {
        buffer_append(out, row->label);
        buffer_push(out, '\t');
    }
    for (size_t i = index; i < index + rows; i++) {
        for (size_t column = 0; column <= table->extra_count; column++) {
            numbers_append(out, table, i, column);
            buffer_push(out, '\t');
        }
    }
    out->data[out->size - 1] = '\n';
}

static void append_table(struct buffer *out, const struct table *table)
{
    const size_t step = table_rows_per_label(table);
    for (size_t i = 0; i < table->row_count; i += step) {
        if (i + PREFETCH_DISTANCE < table->row_count)
            __builtin_prefetch(table->rows[i + PREFETCH_DISTANCE].label.data);
        append_line(out, table, i, step);
        output_drain_if_long(out);
    }
}

static void append_comparison(struct buffer *out, const struct comparison *comparison)
{
    append_table(out, &(struct table){.rows = comparison->parts, .row_count = COMPARISON_PARTS});
    buffer_append(out, text_of("jaccard\t"));
    buffer_append(out, text_of(comparison->jaccard));
    buffer_push(out, '\n');
}

static void append_register(struct buffer *out, uint32_t index, uint32_t rank)
{
    output_append_number(out, index);
    buffer_push(out, '\t');
    output_append_number(out, rank);
    buffer_push(out, '\n');
}

const struct report_style text_style = {
    .name = "text",
    .append_table = append_table,
    .append_comparison = append_comparison,
    .append_description = fact_sheet_append,
    .append_register = append_register,
};
