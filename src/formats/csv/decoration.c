#include <config.h>

#include "formats/csv/decoration.h"

enum {
    /* One or two dashes are a usual way to leave a cell blank. */
    RULER_SIZE_MIN = 3,
    /* A footer is looked for this far from the end, past any empty rows. */
    FOOTER_REACH = 4096,
};

/* psql has + where columns meet, Markdown has : at the ends, and Firebird draws with =. */
static bool is_stroke(struct text cell)
{
    const size_t dashes = text_count(cell, '-') + text_count(cell, '=');
    const size_t joints = text_count(cell, '+') + text_count(cell, ':') + text_count(cell, ' ');
    return dashes > joints && dashes + joints == cell.size;
}

bool csv_is_border(struct text line)
{
    return text_has(line, '+') && is_stroke(line);
}

bool csv_is_ruler(const struct csv_input *input, const struct csv_cursor *cursor, struct span row)
{
    struct text names = buffer_text(&input->names);
    struct csv_cells cells = csv_cells_of(cursor, row);
    size_t longest = 0;
    size_t strokes = 0;
    bool has_hole = false;
    for (struct text cell, name; KERNEL(csv_next_cell)(&cells, &cell);) {
        text_split(&names, '\0', &name);
        /* sqlcmd draws a dash for each character of the name. */
        size_t needed = 0;
        for (size_t i = 0; i < name.size; i++)
            needed += (name.data[i] & 0xc0) != 0x80;
        if (input->width > 1)
            needed = min_size(needed, RULER_SIZE_MIN);
        if (cell.size && (cell.size < needed || !is_stroke(cell)))
            return false;
        strokes += cell.size > 0;
        has_hole |= cell.size < needed;
        longest = cell.size > longest ? cell.size : longest;
    }
    return longest > 1 && (strokes > 1 || !has_hole);
}

/* In a shape, # stands for a number. */
static bool has_shape(struct text text, const char *shape)
{
    for (; *shape; shape++) {
        const size_t size = *shape == '#' ? text_run_size(text, "0123456789")
                                          : text.size && text.data[0] == (uint8_t)*shape;
        if (size == 0)
            return false;
        text = text_after(text, size);
    }
    return text.size == 0;
}

/* Spreadsheets pad a row with separators. */
static bool is_padding(uint8_t byte, uint8_t separator)
{
    return is_blank(byte) || is_line_end(byte) || byte == separator;
}

static struct text without_padding(struct text text, uint8_t separator)
{
    while (text.size && is_padding(text.data[text.size - 1], separator))
        text.size--;
    return text;
}

static bool tells_completion(struct text line, uint8_t separator)
{
    line = without_padding(line, separator);
    return has_shape(line, CSV_COMPLETION "#-#-#T#:#:#.#+#:#") ||
           has_shape(line, CSV_COMPLETION "#-#-#T#:#:#.#-#:#");
}

bool csv_reads_as_footer(struct text line, uint8_t separator)
{
    /* Of psql, sqlcmd and isql, SQL*Plus, Db2, MySQL, MariaDB and Beeline. */
    static const char *const shapes[] = {
        "(# row)",
        "(# rows)",
        "(# row affected)",
        "(# rows affected)",
        "(# row(s) affected)",
        "# row selected.",
        "# rows selected.",
        "# record(s) selected.",
        "# row in set (#.# sec)",
        "# rows in set (#.# sec)",
        "# row selected (#.# seconds)",
        "# rows selected (#.# seconds)",
    };
    line = text_trim(without_padding(line, separator));
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (has_shape(line, shapes[i]))
            return true;
    return tells_completion(line, separator);
}

/* Gives the last line that is not empty, if it reads as a footer. */
static bool find_footer(struct text rows, uint8_t separator, struct text *line)
{
    const size_t passed = rows.size - min_size(rows.size, FOOTER_REACH);
    const struct text end = without_padding(text_after(rows, passed), separator);
    size_t start = end.size;
    while (start && !is_line_end(end.data[start - 1]))
        start--;
    *line = text_after(end, start);
    return (start || !passed) && csv_reads_as_footer(*line, separator);
}

size_t csv_size_before_footer(struct text rows, uint8_t separator)
{
    struct text line;
    if (!find_footer(rows, separator, &line))
        return rows.size;
    rows.size = (size_t)(line.data - rows.data);
    return tells_completion(line, separator) && find_footer(rows, separator, &line)
               ? (size_t)(line.data - rows.data)
               : rows.size;
}

/* Exports that were joined each have a footer, and the next one's header follows it. */
static bool ends_table(const struct csv_input *input, const struct csv_cursor *cursor, uint32_t end)
{
    const struct text text = cursor->text;
    while (end < text.size && is_padding(text.data[end], input->separator))
        end++;
    if (end == text.size)
        return !cursor->has_sequel;
    const struct span next = {end, csv_line_end(text.data, end)};
    const struct text line = span_text(text.data, csv_without_bom(text.data, next));
    return tells_completion(line, input->separator) ||
           text_equal_caseless(line, buffer_text(&input->header));
}

bool csv_is_footer(const struct csv_input *input, const struct csv_cursor *cursor, struct span row,
                   uint32_t width)
{
    return csv_reads_as_footer(span_text(cursor->text.data, row), input->separator) &&
           (width < input->width || input->has_ruler || ends_table(input, cursor, row.end));
}

static void mark(bool table[UINT8_MAX + 1], const char *members)
{
    for (; *members; members++)
        table[(uint8_t)*members] = true;
}

void csv_expect_decoration(struct csv_input *input)
{
    mark(input->odd_starts, "(");
    if (input->width == 1)
        mark(input->odd_ends, ").");
    if (input->has_ruler) {
        mark(input->odd_starts, "-=+:\" ");
        input->odd_starts[input->separator] = true;
    }
}
