#include <config.h>

#include "report/bars.h"

#include <assert.h>
#include <math.h>

#include "terminal/glyph.h"
#include "terminal/output.h"

enum {
    NARROWEST = 20,
    WIDEST = 1000,
    GAP = 2,
    EIGHTHS = 8,
};

/* Returns the width of all columns of numbers, with a gap after each. */
static size_t measure_numbers(struct bars *bars)
{
    struct buffer number = {0};
    size_t total = 0;
    for (size_t column = 0; column <= bars->table->extra_count; column++) {
        for (size_t row = 0; row < bars->table->row_count; row++) {
            number.size = 0;
            table_append_marked(&number, bars->table, row, column);
            if (bars->number_widths[column] < number.size)
                bars->number_widths[column] = number.size;
        }
        total += bars->number_widths[column] + GAP;
    }
    buffer_free(&number);
    return total;
}

static size_t count_digits(size_t number)
{
    size_t digits = 0;
    for (; number; number /= 10)
        digits++;
    return digits;
}

struct bars bars_plan(const struct table *table)
{
    const struct row *rows = table->rows;
    struct bars bars = {table, .unicode = glyph_locale_is_unicode()};
    for (size_t i = 0; i < table->row_count; i++) {
        const size_t width = glyph_total_width(rows[i].label, bars.unicode);
        if (bars.label_width < width)
            bars.label_width = width;
        if (bars.largest < rows[i].estimate.count)
            bars.largest = rows[i].estimate.count;
        if (bars.window_digits < count_digits(table_row_width(table, i)))
            bars.window_digits = count_digits(table_row_width(table, i));
    }

    /* Numbers are never cut. Labels may have two thirds of what they leave. */
    const size_t columns = output_width();
    const size_t width = columns < NARROWEST ? NARROWEST : min_size(columns, WIDEST);
    const size_t taken = measure_numbers(&bars) + (bars.label_width ? GAP : 0) +
                         (bars.window_digits ? bars.window_digits + GAP : 0);
    const size_t room = width > taken + 6 ? width - taken : 6;
    bars.label_width = min_size(bars.label_width, room * 2 / 3);
    bars.bar_width = room - bars.label_width;
    return bars;
}

static void append_repeated(struct buffer *out, const char *string, size_t count)
{
    const struct text text = text_of(string);
    for (size_t i = 0; i < count; i++)
        buffer_append(out, text);
}

/* A long label loses its middle: paths and file names tend to differ at their ends. */
static void append_label(struct buffer *out, const struct bars *bars, struct text label)
{
    const size_t width = glyph_total_width(label, bars->unicode);
    const size_t mark_width = bars->unicode ? 1 : 3;
    const size_t kept = bars->label_width - min_size(mark_width, bars->label_width);
    const size_t cut_start = width > bars->label_width ? kept / 2 : width;
    const size_t cut_end = width - (kept - kept / 2);

    size_t drawn = 0;
    bool marked = false;
    for (size_t position = 0; label.size;) {
        const struct glyph glyph = glyph_take(&label, bars->unicode);
        if (position + glyph.width <= cut_start || (marked && position >= cut_end)) {
            buffer_append(out, text_of(glyph.spelling));
            drawn += glyph.width;
        } else if (!marked) {
            buffer_append(out, text_of(bars->unicode ? "\u2026" : "..."));
            drawn += mark_width;
            marked = true;
        }
        position += glyph.width;
    }
    append_repeated(out, " ", bars->label_width - drawn + GAP);
}

static void append_bar(struct buffer *out, const struct bars *bars, uint64_t value)
{
    static const char *const blocks[EIGHTHS + 1] = {
        "", "\u258f", "\u258e", "\u258d", "\u258c", "\u258b", "\u258a", "\u2589", "\u2588",
    };
    assert(value > 0 && value <= bars->largest);
    const size_t most = bars->bar_width * (bars->unicode ? EIGHTHS : 1);
    const double exact = (double)value / (double)bars->largest * (double)most;
    /* Only zero has no bar. */
    const size_t steps = exact < 1 ? 1 : (size_t)lround(exact);
    if (bars->unicode) {
        append_repeated(out, blocks[EIGHTHS], steps / EIGHTHS);
        buffer_append(out, text_of(blocks[steps % EIGHTHS]));
    } else {
        append_repeated(out, "#", steps);
    }
}

static void append_numbers(struct buffer *out, const struct bars *bars, size_t row)
{
    struct buffer number = {0};
    for (size_t column = 0; column <= bars->table->extra_count; column++) {
        number.size = 0;
        table_append_marked(&number, bars->table, row, column);
        assert(number.size <= bars->number_widths[column]);
        append_repeated(out, " ", bars->number_widths[column] - number.size + (column ? GAP : 0));
        buffer_append(out, buffer_text(&number));
    }
    buffer_free(&number);
}

void bars_append_row(struct buffer *out, const struct bars *bars, size_t index)
{
    const struct row *row = &bars->table->rows[index];
    if (bars->label_width)
        append_label(out, bars, row->label);
    const size_t window = table_row_width(bars->table, index);
    if (window) {
        append_repeated(out, " ", bars->window_digits - count_digits(window));
        output_append_number(out, window);
        append_repeated(out, " ", GAP);
    }
    append_numbers(out, bars, index);
    if (row->estimate.count) {
        append_repeated(out, " ", GAP);
        append_bar(out, bars, row->estimate.count);
    }
    buffer_push(out, '\n');
}
