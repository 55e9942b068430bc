#include <config.h>

#include "cli/trend.h"

#include <stdlib.h>

#include "base/calendar.h"
#include "base/escape.h"
#include "base/memory.h"
#include "cli/report.h"
#include "hll/estimate.h"
#include "hll/window.h"
#include "store/source.h"

/* A file or a key, and its place in time. */
struct point {
    struct text name; /* the file's stem, or the key's last column */
    size_t index;     /* among the operands, or the sorted groups */
    int64_t position;
};

struct trend {
    const struct options *options;
    struct window window;
    struct row *rows;
    size_t row_count;

    struct sketch sketch;      /* the one just read */
    struct sketch file_sketch; /* those without a key in this file */
    struct groups *groups;     /* those with one, in all files */
    struct buffer file_labels;

    struct key_rule keys;
};

/* What follows the last separator, or all of the text. */
static struct text last_part(struct text text, uint8_t separator)
{
    size_t start = text.size;
    while (start && text.data[start - 1] != separator)
        start--;
    return text_after(text, start);
}

static struct text file_stem(const char *path)
{
    struct text name = last_part(text_of(path), '/');
    struct text stem;
    text_split(&name, '.', &stem);
    return stem;
}

/* Places the points on the calendar if all are periods of one kind, and otherwise in a row. */
static void place_points(struct point *points, size_t count)
{
    bool on_calendar = true;
    enum period previous = PERIOD_NONE;
    for (size_t i = 0; i < count && on_calendar; i++) {
        const enum period period = calendar_read_bucket(points[i].name, &points[i].position);
        on_calendar = period != PERIOD_NONE && (i == 0 || period == previous);
        previous = period;
    }
    for (size_t i = 0; i < count && !on_calendar; i++)
        points[i].position = (int64_t)i;
}

static int compare_points(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static bool add_row(struct trend *trend, struct row row, int64_t position,
                    const struct sketch *sketch, struct error *error)
{
    struct window *window = &trend->window;
    row.estimate =
        window->length ? window_advance(window, position, sketch) : estimate_sketch(sketch);
    trend->rows[trend->row_count++] = row;
    return window->memory <= trend->options->max_memory ||
           error_set(error,
                     "the window needs more than %zu bytes; shorten it, or raise --max-memory",
                     trend->options->max_memory);
}

static bool file_away(struct trend *trend, const struct source_item *item, struct error *error)
{
    if (!source_check_key(&trend->keys, item, &trend->sketch, error))
        return error_set(error, "%s; count sketches of each kind apart", error->message);
    if (item->key_columns)
        return groups_merge(trend->groups, item->key, &trend->sketch, error);
    sketch_merge(&trend->file_sketch, &trend->sketch);
    return true;
}

static bool visit(void *context, const struct source_item *item, struct error *error)
{
    struct trend *trend = context;
    const bool filed = file_away(trend, item, error);
    sketch_free(&trend->sketch);
    return filed;
}

/* Files are read in the order of their rows, so that none is held longer than a window needs it.
   The labels get only their sizes, because their buffer still moves. */
static bool read_files(struct trend *trend, const struct point *points, struct error *error)
{
    const struct options *options = trend->options;
    struct source_visitor visitor = {
        .sketch = &trend->sketch,
        .visit = visit,
        .context = trend,
        .ignore_missing = options->ignore_missing,
    };
    for (size_t i = 0; i < options->operand_count; i++) {
        const char *const *name = &options->operands[points[i].index];
        const size_t label_start = trend->file_labels.size;
        escape_append(&trend->file_labels, text_of(*name));
        const struct row row = {.label.size = trend->file_labels.size - label_start,
                                .is_file = true};
        if (!source_read(name, 1, &visitor, error) ||
            !add_row(trend, row, points[i].position, &trend->file_sketch, error))
            return false;
        sketch_free(&trend->file_sketch);
    }
    return true;
}

static bool make_file_rows(struct trend *trend, struct error *error)
{
    const size_t count = trend->options->operand_count;
    struct point *points = memory_resize(NULL, count, sizeof *points);
    for (size_t i = 0; i < count; i++)
        points[i] = (struct point){file_stem(trend->options->operands[i]), i, 0};
    place_points(points, count);
    qsort(points, count, sizeof *points, compare_points);

    trend->rows = memory_resize(NULL, count, sizeof *trend->rows);
    const bool done = read_files(trend, points, error);
    free(points);

    const uint8_t *label = trend->file_labels.data;
    for (size_t i = 0; i < trend->row_count; label += trend->rows[i++].label.size)
        trend->rows[i].label.data = label;
    return done;
}

/* Byte order keeps each series together, and puts its periods in time order. */
static bool make_key_rows(struct trend *trend, struct error *error)
{
    const size_t count = groups_count(trend->groups);
    const struct group **groups = groups_sorted(trend->groups);
    struct point *points = memory_resize(NULL, count, sizeof *points);
    for (size_t i = 0; i < count; i++)
        points[i] = (struct point){last_part(group_key(groups[i]), '\t'), i, 0};
    place_points(points, count);

    trend->rows = memory_resize(trend->rows, count, sizeof *trend->rows);
    trend->row_count = 0;
    struct text previous_series = {0};
    bool done = true;
    for (size_t i = 0; i < count && done; i++) {
        const struct text key = group_key(groups[i]);
        const struct text series = {key.data, key.size - points[i].name.size};
        if (i == 0 || !text_equal(series, previous_series))
            window_clear(&trend->window);
        previous_series = series;
        done = add_row(trend, (struct row){.label = key}, points[i].position, &groups[i]->sketch,
                       error);
    }
    free(points);
    free(groups);
    return done;
}

bool trend_report(const struct options *options, struct error *error)
{
    struct trend trend = {
        .options = options,
        .window.length = options->cumulative ? WINDOW_ENDLESS : options->window,
        .groups = groups_new(options->max_memory),
    };
    const bool done = make_file_rows(&trend, error) &&
                      (trend.keys.columns == 0 || make_key_rows(&trend, error)) &&
                      report_rows(options->report, trend.rows, trend.row_count, error);
    window_clear(&trend.window);
    free(trend.rows);
    sketch_free(&trend.sketch);
    sketch_free(&trend.file_sketch);
    groups_free(trend.groups);
    buffer_free(&trend.file_labels);
    return done;
}
