#include <config.h>

#include "report/chart.h"

#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#include "options/values.h"
#include "report/output.h"

enum {
    DEFAULT_WIDTH = 80,
    NARROWEST = 20,
    WIDEST = 1000,
    GAP = 2,
    EIGHTHS = 8,
};

/* One character of a label, as it is drawn. */
struct glyph {
    char spelling[sizeof "\\xHH"];
    size_t width;
};

static size_t terminal_width(void)
{
    const char *columns = getenv("COLUMNS");
    struct error ignored;
    struct winsize window;
    size_t width;
    if (!columns || !value_count(columns, 1, SIZE_MAX, &width, &ignored)) {
        const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col;
        width = known ? window.ws_col : DEFAULT_WIDTH;
    }
    return width < NARROWEST ? NARROWEST : min_size(width, WIDEST);
}

static bool locale_is_unicode(void)
{
    static bool loaded;
    if (!loaded)
        setlocale(LC_CTYPE, "");
    loaded = true;
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

/* These would let a key turn the number that follows it around. */
static bool sets_direction(wchar_t character)
{
    return character == 0x061c || character == 0x200e || character == 0x200f ||
           (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* Takes a character from the label, or a byte that the terminal cannot be trusted with. */
static struct glyph take_glyph(struct text *label, bool unicode)
{
    const uint8_t lead = label->data[0];
    struct glyph glyph = {{(char)lead}, 1};
    size_t size = 1;
    if (lead == '\t') {
        glyph = (struct glyph){"  ", 2};
    } else if (lead >= 0x80) {
        wchar_t character = 0;
        mbstate_t state = {0};
        size = unicode ? mbrtowc(&character, (const char *)label->data, label->size, &state) : 0;
        if (size && size < sizeof glyph.spelling && wcwidth(character) >= 0 &&
            !sets_direction(character)) {
            memcpy(glyph.spelling, label->data, size);
            glyph.width = (size_t)wcwidth(character);
        } else {
            size = 1;
            glyph.width = (size_t)snprintf(glyph.spelling, sizeof glyph.spelling, "\\x%02x", lead);
        }
    }
    *label = text_after(*label, size);
    return glyph;
}

static size_t label_width(struct text label, bool unicode)
{
    size_t width = 0;
    while (label.size)
        width += take_glyph(&label, unicode).width;
    return width;
}

static size_t number_width(uint64_t number)
{
    size_t width = 1;
    for (; number >= 10; number /= 10)
        width++;
    return width;
}

struct chart chart_plan(const struct row *rows, size_t count)
{
    struct chart chart = {.unicode = locale_is_unicode()};
    for (size_t i = 0; i < count; i++) {
        const size_t width = label_width(rows[i].label, chart.unicode);
        if (chart.label_width < width)
            chart.label_width = width;
        if (chart.largest < rows[i].estimate.count)
            chart.largest = rows[i].estimate.count;
    }
    chart.number_width = number_width(chart.largest);

    /* Numbers are never cut. Labels may have two thirds of what they leave. */
    const size_t width = terminal_width();
    const size_t taken = chart.number_width + (chart.label_width ? 2 * GAP : GAP);
    const size_t room = width > taken + 6 ? width - taken : 6;
    chart.label_width = min_size(chart.label_width, room * 2 / 3);
    chart.bar_width = room - chart.label_width;
    return chart;
}

static void append_repeated(struct buffer *out, const char *string, size_t count)
{
    const struct text text = text_of(string);
    for (size_t i = 0; i < count; i++)
        buffer_append(out, text);
}

/* A long label loses its middle: paths and file names tend to differ at their ends. */
static void append_label(struct buffer *out, const struct chart *chart, struct text label)
{
    const size_t width = label_width(label, chart->unicode);
    const size_t mark_width = chart->unicode ? 1 : 3;
    const size_t kept = chart->label_width - min_size(mark_width, chart->label_width);
    const size_t cut_start = width > chart->label_width ? kept / 2 : width;
    const size_t cut_end = width - (kept - kept / 2);

    size_t drawn = 0;
    bool marked = false;
    for (size_t position = 0; label.size;) {
        const struct glyph glyph = take_glyph(&label, chart->unicode);
        if (position + glyph.width <= cut_start || (marked && position >= cut_end)) {
            buffer_append(out, text_of(glyph.spelling));
            drawn += glyph.width;
        } else if (!marked) {
            buffer_append(out, text_of(chart->unicode ? "\u2026" : "..."));
            drawn += mark_width;
            marked = true;
        }
        position += glyph.width;
    }
    append_repeated(out, " ", chart->label_width - drawn + GAP);
}

static void append_bar(struct buffer *out, const struct chart *chart, uint64_t value)
{
    static const char *const blocks[EIGHTHS + 1] = {
        "", "\u258f", "\u258e", "\u258d", "\u258c", "\u258b", "\u258a", "\u2589", "\u2588",
    };
    const size_t most = chart->bar_width * (chart->unicode ? EIGHTHS : 1);
    const double exact = (double)value / (double)chart->largest * (double)most;
    /* Only zero has no bar. */
    const size_t steps = exact < 1 ? 1 : (size_t)lround(exact);
    if (chart->unicode) {
        append_repeated(out, blocks[EIGHTHS], steps / EIGHTHS);
        buffer_append(out, text_of(blocks[steps % EIGHTHS]));
    } else {
        append_repeated(out, "#", steps);
    }
}

void chart_append_row(struct buffer *out, const struct chart *chart, const struct row *row)
{
    if (chart->label_width)
        append_label(out, chart, row->label);
    append_repeated(out, " ", chart->number_width - number_width(row->estimate.count));
    output_append_number(out, row->estimate.count);
    if (row->estimate.count) {
        append_repeated(out, " ", GAP);
        append_bar(out, chart, row->estimate.count);
    }
    buffer_push(out, '\n');
}
