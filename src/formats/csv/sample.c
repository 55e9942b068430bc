#include <config.h>

#include "formats/csv/sample.h"

#include "base/text.h"
#include "formats/csv/decoration.h"
#include "formats/csv/rows.h"

enum {
    SENTENCE_BLANKS = 2
};

uint8_t csv_declared_separator(struct text line)
{
    const size_t size = strlen("sep=X");
    if (line.size == size + 2 && line.data[0] == '"' && line.data[size + 1] == '"')
        line = (struct text){line.data + 1, size};
    return line.size == size && text_starts_caseless(line, "sep=") && line.data[size - 1] != '"'
               ? line.data[size - 1]
               : 0;
}

uint32_t csv_fields_label_size(struct text line)
{
    if (!text_starts_caseless(line, "#fields:") && !text_starts_caseless(line, "#fields\t"))
        return 0;
    const struct text names = text_trim_start(text_after(line, strlen("#fields:")));
    /* A quote here was split as plain text, and must not come to open a cell. */
    return text_starts(names, "\"") ? 0 : (uint32_t)(line.size - names.size);
}

static bool is_number(struct text cell)
{
    bool has_digit = false;
    for (size_t i = 0; i < cell.size; i++) {
        if (!is_digit(cell.data[i]) && !strchr("+-.,:/ %$TZ", cell.data[i]))
            return false;
        has_digit |= is_digit(cell.data[i]) && cell.data[0] != 'T' && cell.data[0] != 'Z';
    }
    return has_digit;
}

static bool is_prose(struct text row, uint8_t separator, uint32_t width)
{
    size_t blanks = 0;
    for (size_t i = 0; i < row.size; i++) {
        if (row.data[i] == separator && row.data[i + 1] != ' ')
            return false;
        blanks += row.data[i] == ' ';
    }
    return width > 1 || blanks >= SENTENCE_BLANKS;
}

static struct csv_shape measure(const struct csv_cursor *cursor, struct csv_names *names,
                                struct span row)
{
    const struct query *query = names->query;
    const struct text text = span_text(cursor->text.data, row);
    const uint32_t label = query->is_numbered ? 0 : csv_fields_label_size(text);
    struct csv_shape shape = {.row = {row.start + label, row.end},
                              .is_remark = text_starts(text, "#"),
                              .lists_fields = label > 0};
    bool has_first_name = query->field_count == 0;
    struct csv_cells cells = csv_cells_of(cursor, shape.row);
    for (struct text cell; KERNEL(csv_next_cell)(&cells, &cell); shape.width++) {
        if (cell.size == 0)
            continue;
        shape.filled++;
        shape.has_phrase |= memchr(cell.data, ' ', cell.size) != NULL;
        shape.reach = shape.width + 1;
        if (shape.width < 64 && !nulls_have(&query->nulls, cell))
            *(is_number(cell) ? &shape.numbers : &shape.words) |= UINT64_C(1) << shape.width;
        for (size_t i = 0; shape.width < 2 && i < cell.size; i++)
            shape.opening = shape.opening * 257 + to_lower(cell.data[i]) + shape.width;
        has_first_name = has_first_name || text_equal_caseless(cell, query_field_name(query, 0));
    }
    arena_free(&cells.room);
    shape.has_names = has_first_name && csv_names_are_in(names, cursor, shape.row);
    shape.is_prose = is_prose(text, cursor->separator, shape.width);
    return shape;
}

void csv_sample_take(struct csv_sample *sample, struct csv_cursor *cursor, struct csv_names *names,
                     size_t limit)
{
    const struct text text = cursor->text;
    *sample = (struct csv_sample){.separator = cursor->separator,
                                  .is_blind = names->query->field_count == 0};
    bool has_open_quote = false;
    bool has_names = false;
    bool follows_gap = false;
    while (sample->count < limit) {
        const size_t previous_end = cursor->position;
        struct span rows[BATCH_ROOM];
        if (KERNEL(csv_split_rows)(cursor, 1, rows)) {
            struct csv_shape shape = measure(cursor, names, csv_without_bom(text.data, rows[0]));
            const size_t line_end_size =
                text_starts(text_after(text, previous_end), "\r\n") ? 2 : 1;
            shape.follows_gap = follows_gap || rows[0].start > previous_end + line_end_size;
            follows_gap = shape.filled == 0;
            has_names |= shape.has_names;
            const struct text line = span_text(text.data, shape.row);
            if (shape.filled && !csv_is_border(line) &&
                !(sample->count && csv_reads_as_footer(line, cursor->separator)))
                sample->rows[sample->count++] = shape;
            cursor->position = rows[0].end;
            continue;
        }
        if (!cursor->fault || (cursor->is_quote_open && has_names))
            return;

        /* A faulty line may be a title, or call for another separator. */
        has_open_quote |= cursor->is_quote_open;
        if (!sample->first_fault)
            sample->first_fault = cursor->fault;
        const uint32_t start = (uint32_t)cursor->position;
        const uint32_t end = csv_line_end(text.data, start);
        sample->rows[sample->count++] =
            (struct csv_shape){.row = {start, end}, .follows_gap = follows_gap};
        follows_gap = false;
        cursor->position = end;
    }
    sample->is_complete = !has_open_quote;
}
