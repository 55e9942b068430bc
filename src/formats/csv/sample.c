#include <config.h>

#include "formats/csv/sample.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "formats/csv/decoration.h"

enum {
    SENTENCE_BLANKS = 2
};

/* The X of a line that is sep=X, with or without quotes; or 0. */
static uint8_t declared_separator(struct text line)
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
        shape.has_phrase |= text_has(cell, ' ');
        shape.reach = shape.width + 1;
        if (shape.width < 64 && !nulls_have(&query->nulls, cell))
            *(is_number(cell) ? &shape.numbers : &shape.words) |= UINT64_C(1) << shape.width;
        for (size_t i = 0; shape.width < 2 && i < cell.size; i++)
            shape.opening = shape.opening * 257 + to_lower(cell.data[i]) + shape.width;
        has_first_name = has_first_name || text_equal_caseless(cell, query_field_name(query, 0));
    }
    shape.has_names = has_first_name && csv_names_are_in(names, cursor, shape.row);
    shape.is_prose = is_prose(text, cursor->separator, shape.width);
    return shape;
}

static void take_sample(struct csv_sample *sample, struct csv_cursor *cursor,
                        struct csv_names *names)
{
    const size_t limit = names->query->is_numbered ? 1 : CSV_SAMPLE_ROWS;
    const struct text text = cursor->text;
    sample->separator = cursor->separator;
    bool has_open_quote = false;
    bool has_names = false;
    bool follows_gap = false;
    while (sample->count < limit) {
        const size_t previous_end = cursor->position;
        struct span row;
        if (csv_row_from(cursor, previous_end, &row)) {
            struct csv_shape shape = measure(cursor, names, csv_without_bom(text.data, row));
            shape.follows_gap = follows_gap || row.start > csv_after_line_end(text, previous_end);
            follows_gap = shape.filled == 0;
            has_names |= shape.has_names;
            const struct text line = span_text(text.data, shape.row);
            if (shape.filled && !csv_is_border(line) &&
                !(sample->count && csv_reads_as_footer(line, cursor->separator)))
                sample->rows[sample->count++] = shape;
            cursor->position = row.end;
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

struct csv_samples *csv_samples_take(const struct query *query, struct text text, bool is_tsv)
{
    static const uint8_t usual[CSV_SEPARATORS_MAX] = {',', ';', '\t', '|'};
    struct csv_samples *samples = memory_zeroed(1, sizeof *samples);
    samples->cursor = (struct csv_cursor){text, .room = &samples->room, .is_tsv = is_tsv};
    csv_names_init(&samples->names, query);

    uint8_t known = 0;
    if (text.size) {
        assert(is_line_end(text.data[text.size - 1]));
        const struct span line = {0, csv_line_end(text.data, 0)};
        samples->declaration = span_text(text.data, csv_without_bom(text.data, line));
        known = declared_separator(samples->declaration);
        samples->start = known ? csv_after_line_end(text, line.end) : 0;
    }
    if (is_tsv || query->has_delimiter)
        known = is_tsv ? '\t' : query->delimiter;

    samples->count = known ? 1 : CSV_SEPARATORS_MAX;
    samples->is_complete = true;
    for (size_t i = 0; i < samples->count; i++) {
        samples->cursor.separator = known ? known : usual[i];
        samples->cursor.position = samples->start;
        take_sample(&samples->items[i], &samples->cursor, &samples->names);
        samples->is_complete &= samples->items[i].is_complete;
    }
    return samples;
}

void csv_samples_free(struct csv_samples *samples)
{
    csv_names_free(&samples->names);
    csv_room_free(&samples->room);
    free(samples);
}
