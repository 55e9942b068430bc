#include <config.h>

#include "formats/csv/row_checks.h"

#include "formats/csv/decoration.h"
#include "formats/csv/sample.h"
#include "hash/murmur.h"

enum {
    HIDDEN_ROWS_MIN = 3,
    /* A quote that stays open for so many lines is not waited for. */
    OPEN_LINES_MAX = 100,
    OPEN_SIZE_SEARCHED = 64 * 1024,
    /* A live row that is longer was judged while it grew. */
    OPEN_SIZE_JUDGED = 1024 * 1024,
};

bool csv_repeats_header(const struct csv_input *input, const struct csv_cursor *cursor,
                        struct span row)
{
    struct text names = buffer_text(&input->names);
    struct csv_cells cells = csv_cells_of(cursor, row);
    for (struct text cell, name; KERNEL(csv_next_cell)(&cells, &cell);) {
        text_split(&names, '\0', &name);
        /* A lone word in another case is more likely a value. */
        if (input->width > 1 ? !text_equal_caseless(cell, name) : !text_equal(cell, name))
            return false;
    }
    return names.size == 0;
}

/* The list has a NUL after each item. */
static bool list_has(const struct buffer *list, struct text wanted)
{
    for (struct text rest = buffer_text(list), item; text_split(&rest, '\0', &item);)
        if (text_equal(item, wanted))
            return true;
    return false;
}

bool csv_shuffles_header(const struct csv_input *input, const struct csv_cursor *cursor,
                         struct span row)
{
    struct csv_cells cells = csv_cells_of(cursor, row);
    struct text names = buffer_text(&input->names);
    /* The sums of the hashes differ if one name stands in for another, as in user,user. */
    uint64_t difference = 0;
    for (struct text cell, name; KERNEL(csv_next_cell)(&cells, &cell);) {
        text_split(&names, '\0', &name);
        if (!list_has(&input->names, cell))
            return false;
        difference += murmur_hash(cell) - murmur_hash(name);
    }
    return difference == 0 && names.size == 0 && !csv_repeats_header(input, cursor, row);
}

/* Exports that were joined bring their titles along. */
static bool repeats_title(const struct csv_input *input, struct text row)
{
    return input->title_sizes >> row.size % 64 & 1 && list_has(&input->titles, row);
}

static bool is_filled_from(const struct csv_cursor *cursor, struct span row, uint32_t index)
{
    struct csv_cells cells = csv_cells_of(cursor, row);
    struct text cell;
    for (uint32_t i = 0; KERNEL(csv_next_cell)(&cells, &cell); i++)
        if (i >= index && cell.size)
            return true;
    return false;
}

struct csv_ruling csv_check_row(const struct csv_input *input, const struct csv_cursor *cursor,
                                struct span row, uint32_t width)
{
    const struct text text = span_text(cursor->text.data, row);
    if (input->has_directives && text.size && text.data[0] == '#') {
        const uint32_t label = csv_fields_label_size(text);
        if (label && !csv_repeats_header(input, cursor, (struct span){row.start + label, row.end}))
            return (struct csv_ruling){
                CSV_FATAL, "#Fields names other columns than before; split the input here"};
        return (struct csv_ruling){.kind = CSV_NO_RECORD};
    }
    if (repeats_title(input, text) || csv_is_footer(input, cursor, row, width) ||
        (input->has_ruler && csv_is_ruler(input, cursor, row)))
        return (struct csv_ruling){.kind = CSV_NO_RECORD};
    if (width == 1 && input->width > 1)
        return (struct csv_ruling){CSV_MALFORMED,
                                   "it has no separator, in a table of several columns"};
    if (width > input->width && !input->query->is_numbered &&
        is_filled_from(cursor, row, input->width))
        return (struct csv_ruling){
            CSV_MALFORMED,
            input->is_tsv ? "it has more cells than the header; if quotes enclose tabs, use --csv"
                          : "it has more cells than the header; quote values that hold the "
                            "separator, or see -d, --skip-lines and --no-header"};
    return (struct csv_ruling){.kind = CSV_RECORD};
}

/* Takes a line, and the line ends after it, off the text. Returns its number of separators. */
static size_t take_line(struct text *text, uint8_t separator)
{
    size_t count = 0;
    size_t at = 0;
    for (; at < text->size && !is_line_end(text->data[at]); at++)
        count += text->data[at] == separator;
    while (at < text->size && is_line_end(text->data[at]))
        at++;
    *text = text_after(*text, at);
    return count;
}

/* The field's first and last lines are completed by the cells before and after it. */
static bool is_made_of_rows(const struct csv_input *input, struct text field, size_t before,
                            size_t after)
{
    size_t lines = 0;
    for (; field.size; lines++) {
        const size_t own = take_line(&field, input->separator);
        if (own + (lines ? 0 : before) + (field.size ? 0 : after) != input->width - 1)
            return false;
    }
    return lines >= HIDDEN_ROWS_MIN;
}

bool csv_hides_rows(const struct csv_input *input, const struct csv_cursor *cursor, struct span row)
{
    const uint32_t separators = csv_marks_within(cursor->marks, row);
    struct csv_cells cells = csv_cells_of(cursor, row);
    struct text cell;
    for (uint32_t i = 0; KERNEL(csv_next_cell)(&cells, &cell); i++)
        if (is_made_of_rows(input, span_text(cursor->text.data, cells.column), i, separators - i))
            return true;
    return false;
}

bool csv_open_quote_hides_rows(const struct csv_input *input, struct text row, bool is_final)
{
    if (!is_final && (!csv_doubts_quotes(input) || row.size > OPEN_SIZE_JUDGED))
        return false;
    if (!is_final)
        row.size = min_size(row.size, OPEN_SIZE_SEARCHED);
    row.size = size_of_whole_lines(row, LINES_TEXT);
    size_t like_rows = take_line(&row, input->separator) + 1 >= input->width;
    size_t lines = 0;
    for (; row.size && lines < OPEN_LINES_MAX; lines++) {
        const size_t width = take_line(&row, input->separator) + 1;
        like_rows += width >= input->width;
        if (!is_final && width != input->width)
            return false;
    }
    return lines == OPEN_LINES_MAX || (is_final && like_rows > 1);
}
