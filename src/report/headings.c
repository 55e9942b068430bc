#include <config.h>

#include "report/headings.h"

#include <stdlib.h>

#include "base/memory.h"
#include "terminal/output.h"

static bool repeats_earlier(const struct headings *headings, size_t column)
{
    for (size_t i = 0; i < column; i++)
        if (text_equal(buffer_text(&headings->names[i]), buffer_text(&headings->names[column])))
            return true;
    return false;
}

struct headings headings_make(const struct table *table, heading_adapter *adapt)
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

void headings_free(struct headings *headings)
{
    for (size_t i = 0; i < headings->count; i++)
        buffer_free(&headings->names[i]);
    free(headings->names);
}
