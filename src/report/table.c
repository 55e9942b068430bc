#include <config.h>

#include "report/table.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "terminal/output.h"

void table_append_number(struct buffer *out, const struct table *table, size_t row, size_t column)
{
    assert(row < table->row_count && column <= table->extra_count);
    const struct extra_column *extra = column ? &table->extras[column - 1] : NULL;
    const size_t at = table_extra_index(table, row);
    if (!extra) {
        output_append_number(out, table->rows[row].estimate.count);
    } else if (extra->shares) {
        char share[sizeof "0.000000"];
        snprintf(share, sizeof share, "%.6f", extra->shares[at]);
        buffer_append(out, text_of(share));
    } else {
        output_append_number(out, extra->values ? extra->values[at] : extra->estimates[at].count);
    }
}

void table_append_marked(struct buffer *out, const struct table *table, size_t row, size_t column)
{
    if (column == 0 && table->marks_estimates && !table->rows[row].estimate.is_exact)
        buffer_push(out, '~');
    table_append_number(out, table, row, column);
}

void table_append_quoted(struct buffer *out, struct text label)
{
    buffer_push(out, '"');
    for (size_t i = 0; i < label.size; i++) {
        const uint8_t byte = label.data[i];
        if (byte == '"' || byte == '\\' || byte == '\t')
            buffer_push(out, '\\');
        buffer_push(out, byte == '\t' ? 't' : byte);
    }
    buffer_push(out, '"');
}

static bool repeats_earlier(const struct headings *headings, size_t column)
{
    for (size_t i = 0; i < column; i++)
        if (text_equal(buffer_text(&headings->names[i]), buffer_text(&headings->names[column])))
            return true;
    return false;
}

struct headings table_make_headings(const struct table *table, heading_adapter *adapt)
{
    struct headings headings = {
        .names = memory_zeroed(table->key_columns + 2, sizeof *headings.names),
        .count = table->key_columns,
    };
    if (table->key_columns == 0 && table->label_name)
        buffer_append(&headings.names[headings.count++], text_of(table->label_name));
    struct text names = table->key_names;
    for (size_t column = 0; column < table->key_columns && names.size; column++) {
        struct text name;
        text_split(&names, '\t', &name);
        buffer_append(&headings.names[column], name);
    }

    for (size_t column = 0; column < headings.count; column++) {
        struct buffer *name = &headings.names[column];
        if (name->size && adapt)
            adapt(name, table);
        if ((table->width_count > 1 && text_equal(buffer_text(name), text_of("window"))) ||
            (table->has_fields && text_equal(buffer_text(name), text_of("field"))))
            buffer_append(name, text_of("_key"));
        if (name->size == 0) {
            buffer_append(name, text_of("key"));
            output_append_number(name, column + 1);
        }
        while (table->key_names.size && repeats_earlier(&headings, column)) {
            buffer_push(name, '_');
            output_append_number(name, column + 1);
        }
    }
    if (table->has_fields)
        buffer_append(&headings.names[headings.count++], text_of("field"));
    return headings;
}

void table_free_headings(struct headings *headings)
{
    for (size_t i = 0; i < headings->count; i++)
        buffer_free(&headings->names[i]);
    free(headings->names);
}
