/* Fields between blanks, or between delimiters. */
#ifndef PFCLI_FORMATS_DELIMITED_SCAN_TEMPLATE_H
#define PFCLI_FORMATS_DELIMITED_SCAN_TEMPLATE_H

#include "formats/columns_template.h"
#include "record/state.h"

static void join_open_range(struct scanner *scanner, struct marks marks, struct span record)
{
    const struct column range = scanner->selection->open_range;
    uint8_t *const joined = scanner_scratch(scanner, record);
    struct column_walk walk = walk_start(marks, record);
    size_t size = 0;
    struct span column;
    for (uint32_t index = range.index; walk_to(&walk, index, &column); index++) {
        const struct text value = span_text(marks.source, span_trim(marks.source, column));
        memcpy(joined + size, value.data, value.size);
        size += value.size;
        joined[size++] = '\t';
    }
    scanner->values[range.field] = size ? (struct text){joined, size - 1} : (struct text){0};
}

static ALWAYS_INLINE void split_delimited(struct scanner *scanner, enum marking marking,
                                          struct span record)
{
    const struct selection *selection = scanner->selection;
    const uint8_t *text = scanner->text.data;
    const struct marks marks = {marking, text, .delimiter = selection->delimiter};
    struct column_walk walk = walk_start(marks, record);
    for (size_t i = 0; i < selection->column_count; i++) {
        const struct column wanted = selection->columns[i];
        struct span column;
        struct text value = {0};
        if (walk_to(&walk, wanted.index, &column))
            value = span_text(text, marking == MARK_BLANKS ? column : span_trim(text, column));
        scanner->values[wanted.field] = value;
    }
    if (UNLIKELY(selection->has_open_range))
        join_open_range(scanner, marks, record);
}

#endif
