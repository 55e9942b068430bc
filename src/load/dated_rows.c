#include <config.h>

#include "load/dated_rows.h"

#include <assert.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "calendar/dated_name.h"
#include "load/series_order.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_time(const void *left, const void *right)
{
    const struct dated_row *a = left;
    const struct dated_row *b = right;
    return a->position != b->position ? COMPARE(a->position, b->position)
                                      : COMPARE(a->file, b->file);
}

static int by_series_and_time(const void *left, const void *right)
{
    const struct dated_row *a = left;
    const struct dated_row *b = right;
    return a->series_number != b->series_number ? COMPARE(a->series_number, b->series_number)
                                                : by_time(a, b);
}

static int by_series_text(const void *left, const void *right)
{
    const struct dated_row *a = left;
    const struct dated_row *b = right;
    const int order = text_compare(a->series, b->series);
    return order ? order : COMPARE(a->file, b->file);
}

bool dated_rows_read_periods(struct dated_rows *rows, struct error *error)
{
    const struct dated_row *dated = NULL;
    const struct dated_row *undated = NULL;
    for (struct dated_row *row = rows->items; row < rows->items + rows->count; row++) {
        const enum period period = period_read(row->period, &row->position);
        row->is_dated = period != PERIOD_NONE;
        if (!period && !undated && !text_is_dash(row->period)) {
            undated = row;
        } else if (period && !dated) {
            dated = row;
            rows->period = period;
        } else if (period && period != rows->period) {
            return error_set(error,
                             "'%s' is for a%s %s and '%s' for a%s %s; give periods of one length, "
                             "or make them so, as with --by %s",
                             escape_shown(dated->label).string,
                             rows->period == PERIOD_HOUR ? "n" : "", period_word(rows->period),
                             escape_shown(row->label).string, period == PERIOD_HOUR ? "n" : "",
                             period_word(period),
                             period_word(period > rows->period ? period : rows->period));
        }
    }
    return !undated ||
           error_set(error,
                     "'%s' has no period, so it has no place among the others; leave it "
                     "out, or count with --each",
                     escape_shown(undated->label).string);
}

static struct text keep_escaped(struct dated_rows *rows, struct text text, struct buffer *room)
{
    room->size = 0;
    escape_append(room, text);
    return arena_copy(&rows->texts, buffer_text(room));
}

/* Files make one series, as when some have moved from current/ to archive/. But if a period occurs
   twice, as in web/2026-11-03.hyll and app/2026-11-03.hyll, the rest of a name tells its series. */
static void name_series(struct dated_rows *rows, const struct source_list *list)
{
    struct dated_row *const end = rows->items + rows->count;
    struct buffer rest = {0};
    struct buffer room = {0};
    for (struct dated_row *row = rows->items; row < end; row++) {
        rest.size = 0;
        if (row->is_dated)
            dated_name_append_rest(&rest, text_of(list->files[row->file].name), row->period);
        row->series = keep_escaped(rows, buffer_text(&rest), &room);
    }
    buffer_free(&rest);
    buffer_free(&room);

    qsort(rows->items, rows->count, sizeof *rows->items, by_time);
    for (const struct dated_row *row = rows->items + 1; row < end; row++)
        rows->has_several_series |= row->is_dated && row[-1].is_dated &&
                                    row->position == row[-1].position &&
                                    !text_equal(row->series, row[-1].series);
    for (struct dated_row *row = rows->items; !rows->has_several_series && row < end; row++)
        row->series.size = 0;
}

/* Each "-" row is a series by itself. Fails if two files of one series are for the same period. */
static bool sort_by_series(struct dated_rows *rows, struct error *error)
{
    struct dated_row *const end = rows->items + rows->count;
    qsort(rows->items, rows->count, sizeof *rows->items, by_series_text);
    const struct dated_row *first = NULL;
    for (struct dated_row *row = rows->items; row < end; row++) {
        if (row->is_dated && (!first || !text_equal(first->series, row->series)))
            first = row;
        row->series_number = row->is_dated ? first->file : row->file;
    }
    qsort(rows->items, rows->count, sizeof *rows->items, by_series_and_time);

    for (const struct dated_row *row = rows->items + 1; row < end; row++)
        if (row->series_number == row[-1].series_number && row->position == row[-1].position &&
            !text_equal(row->label, row[-1].label))
            return error_set(error, "'%s' and '%s' are for the same %s; unite them with --by %s",
                             escape_shown(row[-1].label).string, escape_shown(row->label).string,
                             period_word(rows->period), period_word(rows->period));
    return true;
}

static void coarsen(struct dated_rows *rows, enum period wanted)
{
    const enum period held = rows->period;
    rows->period = series_order_coarsen(held, wanted);
    for (size_t i = 0; rows->period != held && i < rows->count; i++)
        if (rows->items[i].is_dated)
            rows->items[i].position = series_order_position(rows->items[i].period, rows->period);
}

/* A name such as 2026.hyll may be a mere number, so years count only if all names have periods. */
static bool has_dated_names(const struct source_list *list)
{
    bool is_dated = false;
    bool has_undated = false;
    for (size_t i = 0; i < list->count; i++) {
        const enum period period = period_of_name(list->files[i].period);
        is_dated |= period && period != PERIOD_YEAR;
        has_undated |= !period;
    }
    return is_dated || !has_undated;
}

bool dated_rows_of_files(struct dated_rows *rows, const struct source_list *list,
                         struct time_question time, struct error *error)
{
    assert(!rows->items && (time.in_series || !time.has_at));
    rows->count = list->count;
    rows->items = memory_resize(NULL, rows->count, sizeof *rows->items);
    struct buffer room = {0};
    for (size_t i = 0; i < rows->count; i++)
        rows->items[i] = (struct dated_row){keep_escaped(rows, text_of(list->files[i].name), &room),
                                            list->files[i].period, .file = i};
    buffer_free(&room);

    if (rows->count && has_dated_names(list)) {
        if (dated_rows_read_periods(rows, error)) {
            name_series(rows, list);
            if (sort_by_series(rows, error)) {
                coarsen(rows, time.at_period);
                return true;
            }
        }
        if (time.in_series)
            return false;
    }
    for (struct dated_row *row = rows->items; row < rows->items + rows->count; row++)
        *row = (struct dated_row){row->label, .position = (int64_t)row->file, .file = row->file};
    qsort(rows->items, rows->count, sizeof *rows->items, by_time);
    rows->period = PERIOD_NONE;
    return true;
}

void dated_rows_free(struct dated_rows *rows)
{
    free(rows->items);
    arena_free(&rows->texts);
}
