/* --report=csv: a header, then a record for each row, quoted as in RFC 4180. */
#include <config.h>

#include "base/text.h"
#include "report/style.h"
#include "terminal/output.h"

/* Spreadsheets in East Asia take the full-width =, +, - and @ for the plain ones. */
static bool starts_with_wide_sign(struct text cell)
{
    static const char *const signs[] = {u8"\uff1d", u8"\uff0b", u8"\uff0d", u8"\uff20"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (text_starts(cell, signs[i]))
            return true;
    return false;
}

/* Apostrophes are passed over, so that '=1 and =1 remain different cells. A lone minus sign, which
   logs are full of, and a negative number are no formulas. */
static bool looks_like_formula(struct text cell)
{
    while (cell.size && (cell.data[0] == ' ' || cell.data[0] == '\''))
        cell = text_after(cell, 1);
    if (cell.size == 0)
        return false;
    if (cell.data[0] != '-')
        return cell.data[0] == '=' || cell.data[0] == '+' || cell.data[0] == '@' ||
               starts_with_wide_sign(cell);
    for (size_t i = 1; i < cell.size; i++)
        if (!is_digit(cell.data[i]) && cell.data[i] != '.')
            return true;
    return false;
}

/* Labels hold no line ends. In many countries, spreadsheets split at semicolons. */
static bool needs_quotes(struct text cell)
{
    for (size_t i = 0; i < cell.size; i++)
        if (cell.data[i] == ',' || cell.data[i] == '"' || cell.data[i] == ';')
            return true;
    return false;
}

/* A comma follows, since a record always ends in a number. */
static void append_text_cell(struct buffer *out, struct text cell)
{
    const bool is_quoted = needs_quotes(cell);
    if (is_quoted)
        buffer_push(out, '"');
    if (looks_like_formula(cell))
        buffer_push(out, '\'');
    struct text plain;
    while (text_split(&cell, '"', &plain)) {
        buffer_append(out, plain);
        buffer_append(out, text_of("\"\""));
    }
    buffer_append(out, plain);
    buffer_append(out, text_of(is_quoted ? "\"," : ","));
}

static void avoid_number_names(struct buffer *name, const struct table *table)
{
    bool is_taken = text_equal(buffer_text(name), text_of("estimate")) ||
                    (table->has_exact_column && text_equal(buffer_text(name), text_of("exact")));
    for (size_t i = 0; i < table->extra_count; i++)
        is_taken |= text_equal(buffer_text(name), text_of(table->extras[i].name));
    if (is_taken)
        buffer_append(name, text_of("_key"));
}

static void append_header(struct buffer *out, const struct table *table,
                          const struct headings *headings)
{
    for (size_t i = 0; i < headings->count; i++)
        append_text_cell(out, buffer_text(&headings->names[i]));
    buffer_append(out, text_of(table->width_count > 1 ? "window,estimate" : "estimate"));
    for (size_t i = 0; i < table->extra_count; i++) {
        buffer_push(out, ',');
        buffer_append(out, text_of(table->extras[i].name));
    }
    buffer_append(out, text_of(table->has_exact_column ? ",exact\n" : "\n"));
}

static void append_table(struct buffer *out, const struct table *table)
{
    struct headings headings = table_make_headings(table, avoid_number_names);
    append_header(out, table, &headings);
    for (size_t i = 0; i < table->row_count; i++) {
        struct text label = table->rows[i].label;
        for (size_t column = 0; column < headings.count; column++) {
            struct text cell;
            text_split(&label, '\t', &cell);
            append_text_cell(out, cell);
        }
        if (table_row_width(table, i)) {
            output_append_number(out, table_row_width(table, i));
            buffer_push(out, ',');
        }
        for (size_t column = 0; column <= table->extra_count; column++) {
            if (column)
                buffer_push(out, ',');
            table_append_number(out, table, i, column);
        }
        if (table->has_exact_column)
            buffer_append(out, text_of(table->rows[i].estimate.is_exact ? ",true" : ",false"));
        buffer_push(out, '\n');
        output_drain_if_long(out);
    }
    table_free_headings(&headings);
}

static void append_comparison(struct buffer *out, const struct comparison *comparison)
{
    for (size_t i = 0; i < COMPARISON_PARTS; i++)
        append_text_cell(out, comparison->parts[i].label);
    buffer_append(out, text_of("jaccard\n"));
    for (size_t i = 0; i < COMPARISON_PARTS; i++) {
        output_append_number(out, comparison->parts[i].estimate.count);
        buffer_push(out, ',');
    }
    buffer_append(out, text_of(comparison->jaccard));
    buffer_push(out, '\n');
}

const struct report_style csv_style = {
    .name = "csv",
    .append_table = append_table,
    .append_comparison = append_comparison,
};
