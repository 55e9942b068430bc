#include <config.h>

#include "formats/csv/resemblance.h"

#include "formats/csv/table_choice.h"

/* At least three rows in four fit the header, and half fill it. Titles are fewer than the rows. */
static bool is_regular(const struct csv_table *table)
{
    const struct csv_shape *header = table->header;
    if (!header || header->reach < 2)
        return false;
    size_t full = 0;
    for (size_t i = 1; i <= table->row_count; i++)
        full += header[i].width >= header->reach && header[i].reach <= header->width;
    return 4 * table->fitting_count >= 3 * table->row_count && 2 * full >= table->row_count &&
           (size_t)(header - table->sample->rows) <= 2 * table->row_count;
}

static bool is_year(struct text cell)
{
    return cell.size == 4 && (text_starts(cell, "19") || text_starts(cell, "20")) &&
           is_digit(cell.data[2]) && is_digit(cell.data[3]);
}

/* Times, addresses, paths, key=value and code are data. */
static bool may_be_name(struct text cell)
{
    for (size_t i = 0; i < cell.size; i++) {
        const uint8_t byte = cell.data[i];
        if (strchr("={}", byte) || (i ? byte == '@' : byte == '/'))
            return false;
        if (byte == ':' && i + 1 < cell.size &&
            (cell.data[i + 1] == '/' ||
             (i && is_digit(cell.data[i - 1]) && is_digit(cell.data[i + 1]))))
            return false;
    }
    return true;
}

static struct csv_cells cells_at(struct csv_cursor *cursor, const struct csv_shape *row)
{
    struct span found;
    csv_row_from(cursor, row->row.start, &found);
    return csv_cells_of(cursor, row->row);
}

/* Appends each cell with a NUL. Of numbers, only a series of years can head columns. */
static bool read_names(struct csv_cursor *cursor, const struct csv_shape *header,
                       struct buffer *names)
{
    struct csv_cells cells = cells_at(cursor, header);
    bool are_names = true;
    int years = 0;
    size_t column = 0;
    for (struct text cell; KERNEL(csv_next_cell)(&cells, &cell); column++) {
        are_names &= may_be_name(cell);
        years += column < 64 && is_year(cell);
        buffer_append(names, cell);
        buffer_push(names, '\0');
    }
    return are_names && years != 1 && years == __builtin_popcountll(header->numbers) &&
           header->words;
}

/* Whether a name is also a value of its column. Joined exports repeat the whole header. */
static bool has_name_as_value(struct csv_cursor *cursor, const struct csv_table *table,
                              struct text names)
{
    for (const struct csv_shape *row = table->header + 1; row <= table->header + table->row_count;
         row++) {
        if (!row->filled)
            continue;
        struct csv_cells cells = cells_at(cursor, row);
        struct text rest = names;
        uint32_t same = 0;
        for (struct text cell, name;
             KERNEL(csv_next_cell)(&cells, &cell) && text_split(&rest, '\0', &name);)
            same += cell.size && text_equal(cell, name);
        if (same && same < table->header->filled)
            return true;
    }
    return false;
}

static enum csv_likeness judge(struct csv_cursor *cursor, const struct csv_table *table)
{
    if (!is_regular(table))
        return CSV_UNLIKE;
    const struct csv_shape *header = table->header;
    cursor->separator = table->sample->separator;
    const bool labels_numbers = csv_table_labels_numbers(table);
    /* Sentences have commas, and code is indented with tabs. */
    if (!labels_numbers && ((header->is_prose && header->has_phrase) ||
                            (header->filled < 2 && cursor->separator == '\t')))
        return CSV_UNLIKE;

    struct buffer names = {0};
    const bool has_names =
        read_names(cursor, header, &names) &&
        (labels_numbers ||
         (!header->is_prose && !has_name_as_value(cursor, table, buffer_text(&names))));
    buffer_free(&names);
    return has_names && table->row_count ? CSV_PLAINLY : CSV_PERHAPS;
}

static bool has_quoted_cell(struct text text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == '"' && csv_is_field_start(text.data, i, '\t'))
            return true;
    return false;
}

static struct csv_resemblance try_table(struct text text, bool may_have_titles, bool is_tsv)
{
    const struct query nameless = {.request.has_skipped_lines = !may_have_titles};
    struct csv_samples *samples = csv_samples_take(&nameless, text, is_tsv);
    struct csv_resemblance found = {.likeness = CSV_PLAINLY}; /* if a sep= line says so */
    if (samples->start == 0) {
        const struct csv_table table = csv_table_choose(samples);
        found.likeness = judge(&samples->cursor, &table);
        found.is_tsv = is_tsv || (table.sample->separator == '\t' && !has_quoted_cell(text));
    }
    csv_samples_free(samples);
    return found;
}

struct csv_resemblance csv_resemblance_of(struct text text, bool may_have_titles)
{
    /* A cursor needs a line end after the last row, which a file may lack. */
    struct buffer lines = {0};
    buffer_append(&lines, text);
    buffer_push(&lines, '\n');
    const struct text padded = buffer_padded(&lines);

    struct csv_resemblance best = try_table(padded, may_have_titles, false);
    if (best.likeness != CSV_PLAINLY) {
        const struct csv_resemblance tsv = try_table(padded, may_have_titles, true);
        best = tsv.likeness > best.likeness ? tsv : best;
    }
    buffer_free(&lines);
    return best;
}
