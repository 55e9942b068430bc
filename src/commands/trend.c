#include <config.h>

#include "commands/trend.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "calendar/series.h"
#include "hll/estimate.h"
#include "hll/window.h"
#include "load/source.h"
#include "report/report.h"

struct trend {
    const struct options *options;
    struct window window;
    size_t series; /* of the rows in the window */
    struct row *rows;
    size_t row_count;

    struct sketch sketch;      /* the one just read */
    struct sketch file_sketch; /* those without a key in this file */
    struct groups *groups;     /* those with one, in all files */
    struct buffer file_labels;

    struct key_rule keys;
};

static bool add_row(struct trend *trend, struct row row, struct place place,
                    const struct sketch *sketch, struct error *error)
{
    struct window *window = &trend->window;
    if (trend->row_count == 0 || place.series != trend->series)
        window_clear(window);
    trend->series = place.series;
    if (!window->length)
        row.estimate = estimate_sketch(sketch);
    else if (!window_advance(window, place.position, sketch, &row.estimate, error))
        return false;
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
    return sketch_merge(&trend->file_sketch, &trend->sketch, error);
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
static bool read_files(struct trend *trend, const struct place *places, struct error *error)
{
    const struct options *options = trend->options;
    struct source_visitor visitor = {
        .sketch = &trend->sketch,
        .visit = visit,
        .context = trend,
        .ignore_missing = options->ignore_missing,
    };
    for (size_t i = 0; i < options->operand_count; i++) {
        const char *const *name = &options->operands[places[i].index];
        const size_t label_start = trend->file_labels.size;
        escape_append(&trend->file_labels, text_of(*name));
        const struct row row = {.label.size = trend->file_labels.size - label_start,
                                .is_file = true};
        if (!source_read(name, 1, &visitor, error) ||
            !add_row(trend, row, places[i], &trend->file_sketch, error))
            return false;
        sketch_free(&trend->file_sketch);
    }
    return true;
}

static bool make_file_rows(struct trend *trend, struct error *error)
{
    const size_t count = trend->options->operand_count;
    struct place *places = series_place_files(trend->options->operands, count);
    trend->rows = memory_resize(NULL, count, sizeof *trend->rows);
    const bool done = read_files(trend, places, error);
    free(places);

    const uint8_t *label = trend->file_labels.data;
    for (size_t i = 0; i < trend->row_count; label += trend->rows[i++].label.size)
        trend->rows[i].label.data = label;
    return done;
}

static bool make_key_rows(struct trend *trend, struct error *error)
{
    const size_t count = groups_count(trend->groups);
    const struct group **groups = groups_sorted(trend->groups);
    struct text *keys = memory_resize(NULL, count, sizeof *keys);
    for (size_t i = 0; i < count; i++)
        keys[i] = group_key(groups[i]);
    struct place *places = series_place_keys(keys, count);
    free(keys);

    trend->rows = memory_resize(trend->rows, count, sizeof *trend->rows);
    trend->row_count = 0;
    bool done = true;
    for (size_t i = 0; i < count && done; i++) {
        const struct group *group = groups[places[i].index];
        const struct row row = {.label = group_key(group)};
        done = add_row(trend, row, places[i], &group->sketch, error);
    }
    free(places);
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
