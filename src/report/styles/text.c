/* --report=text: a line for each row, with tabs between its columns. */
#include <config.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "report/bars.h"
#include "report/style.h"
#include "terminal/glyph.h"
#include "terminal/output.h"

enum {
    GAP = 2,
    /* A longer cell juts out, rather than push its column off the screen. */
    ALIGNED_WIDTH_MAX = 40,
};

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
            table_append_marked(out, table, i, column);
            buffer_push(out, '\t');
        }
    }
    out->data[out->size - 1] = '\n';
}

/* Row 0 holds the headings. */
static void spell_cells(struct buffer *cells, const struct table *table,
                        const struct headings *headings, size_t row)
{
    cells->size = 0;
    if (row) {
        append_line(cells, table, row - 1, 1);
        cells->size--;
        return;
    }
    for (size_t i = 0; i < headings->count; i++) {
        buffer_append(cells, buffer_text(&headings->names[i]));
        buffer_push(cells, '\t');
    }
    buffer_append(cells, text_of("distinct"));
    for (size_t i = 0; i < table->extra_count; i++) {
        buffer_push(cells, '\t');
        buffer_append(cells, text_of(table->extras[i].name));
    }
}

static void append_blanks(struct buffer *out, size_t count)
{
    memset(buffer_reserve(out, count), ' ', count);
    out->size += count;
}

/* Labels stand to the left, and numbers to the right. */
static void append_aligned(struct buffer *out, struct text cells, const size_t *widths,
                           size_t label_count)
{
    const bool unicode = glyph_locale_is_unicode();
    for (size_t column = 0; cells.size; column++) {
        struct text cell;
        text_split(&cells, '\t', &cell);
        const size_t spare =
            widths[column] - min_size(glyph_total_width(cell, unicode), widths[column]);
        append_blanks(out, (column ? GAP : 0) + (column < label_count ? 0 : spare));
        while (cell.size) {
            const struct glyph glyph = glyph_take(&cell, unicode);
            buffer_append(out, text_of(glyph.spelling));
        }
        append_blanks(out, column < label_count ? spare : 0);
    }
    buffer_push(out, '\n');
}

static void append_headed_table(struct buffer *out, const struct table *table)
{
    const bool unicode = glyph_locale_is_unicode();
    struct headings headings = table_make_headings(table, NULL);
    size_t *widths = memory_zeroed(headings.count + 1 + table->extra_count, sizeof *widths);
    struct buffer cells = {0};
    for (size_t row = 0; row <= table->row_count; row++) {
        spell_cells(&cells, table, &headings, row);
        struct text rest = buffer_text(&cells);
        for (size_t *widest = widths; rest.size; widest++) {
            struct text cell;
            text_split(&rest, '\t', &cell);
            const size_t width = min_size(glyph_total_width(cell, unicode), ALIGNED_WIDTH_MAX);
            *widest = width > *widest ? width : *widest;
        }
    }
    for (size_t row = 0; row <= table->row_count; row++) {
        spell_cells(&cells, table, &headings, row);
        append_aligned(out, buffer_text(&cells), widths, headings.count);
        output_drain_if_long(out);
    }
    buffer_free(&cells);
    free(widths);
    table_free_headings(&headings);
}

static void append_table(struct buffer *out, const struct table *table)
{
    if (table->has_headings) {
        append_headed_table(out, table);
        return;
    }
    const size_t step = table_rows_per_label(table);
    for (size_t i = 0; i < table->row_count; i += step) {
        if (i + PREFETCH_DISTANCE < table->row_count) {
            const struct text label = table->rows[i + PREFETCH_DISTANCE].label;
            __builtin_prefetch(label.data);
            __builtin_prefetch(label.size ? label.data + label.size - 1 : NULL);
        }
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

static void append_rank_chart(struct buffer *out, const struct description *description)
{
    char labels[RANK_COUNT][sizeof "rank 4294967295"];
    struct row rows[RANK_COUNT] = {0};
    size_t count = 0;
    for (unsigned rank = description->lowest_rank; rank <= description->highest_rank;
         rank++, count++) {
        snprintf(labels[count], sizeof labels[count], "rank %2u", rank);
        rows[count] =
            (struct row){text_of(labels[count]), estimate_exact(description->ranks[rank])};
    }
    const struct table table = {.rows = rows, .row_count = count};
    const struct bars bars = bars_plan(&table);
    for (size_t i = 0; i < count; i++)
        bars_append_row(out, &bars, i);
}

/* An empty value has no line. */
static void append_fact(struct buffer *out, const char *heading, struct text value)
{
    if (value.size == 0)
        return;
    buffer_append(out, text_of(heading));
    buffer_append(out, value);
    buffer_push(out, '\n');
}

void report_style_append_facts(struct buffer *out, const struct description *description)
{
    if (!description->is_first)
        buffer_push(out, '\n');
    append_fact(out, "file       ", description->file);
    append_fact(out, "key        ", description->key);
    append_fact(out, "names      ", description->names);
    append_fact(out, "format     ", text_of(description->format));
    append_fact(out, "encoding   ", text_of(description->encoding));
    char facts[256];
    if (description->has_tag) {
        append_fact(out, "tag        ", description->tag.size ? description->tag : text_of("-"));
        snprintf(facts, sizeof facts, "%u", description->precision);
        append_fact(out, "precision  ",
                    text_of(description->precision == PRECISION_EXACT ? "exact" : facts));
    }
    const struct estimate estimate = description->estimate;
    snprintf(facts, sizeof facts,
             "bytes      %zu"
             "\nregisters  %" PRIu32 " of %" PRIu32 " in use"
             "\nestimate   %" PRIu64,
             description->bytes, description->register_count - description->ranks[0],
             description->register_count, estimate.count);
    buffer_append(out, text_of(facts));
    snprintf(facts, sizeof facts, " (95%%: %" PRIu64 " to %" PRIu64 ")\n", estimate.low,
             estimate.high);
    buffer_append(out, text_of(estimate.is_exact && estimate.count ? " (exact)\n" : facts));
    if (description->highest_rank)
        append_rank_chart(out, description);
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
    .append_description = report_style_append_facts,
    .append_register = append_register,
};
