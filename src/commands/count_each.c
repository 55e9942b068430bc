#include <config.h>

#include "commands/count_each.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "calendar/row_order.h"
#include "commands/answer.h"
#include "commands/count_new.h"
#include "hll/estimate.h"
#include "hll/window.h"
#include "load/key_column_rule.h"
#include "load/source.h"
#include "report/report.h"

struct listing {
    const struct options *options;
    struct window window;
    struct newcomers newcomers;
    size_t series; /* of the rows in the window */
    struct row *rows;
    size_t row_count;

    struct sketch sketch;      /* the sketch just read */
    struct sketch file_sketch; /* the union of this file's sketches without a key */
    struct groups *groups;     /* the sketches with a key, from all files */
    struct buffer file_labels;

    struct key_rule keys;
};

static bool add_row(struct listing *listing, struct row row, struct place place,
                    const struct sketch *sketch, struct error *error)
{
    struct window *window = &listing->window;
    if (listing->row_count == 0 || place.series != listing->series) {
        window_clear(window);
        newcomers_start_series(&listing->newcomers);
    }
    listing->series = place.series;
    const struct origin *origin =
        sketch_is_empty(sketch) ? NULL : sketch_description(sketch).origin;
    if (!window->length)
        row.estimate = estimate_sketch(sketch);
    else
        row.estimate = window_advance(window, place.position, sketch, &origin);
    listing->rows[listing->row_count++] = row;
    if (!answer_check(listing->options, origin, row.estimate.is_exact, error))
        return false;
    if (listing->options->tells_new)
        return newcomers_split(&listing->newcomers, listing->options, listing->rows,
                               listing->row_count - 1, sketch, error);
    return window->memory <= listing->options->max_memory ||
           error_set(error,
                     "the window needs more than %zu bytes; shorten it, or raise --max-memory",
                     listing->options->max_memory);
}

static bool keep_sketch(struct listing *listing, const struct source_item *item,
                        struct error *error)
{
    if (!key_rule_check(&listing->keys, item, error))
        return error_set(error, "%s; count sketches of each kind apart", error->message);
    if (item->key_columns)
        return groups_merge(listing->groups, item->key, item->sketch, error);
    sketch_merge(&listing->file_sketch, item->sketch);
    return true;
}

static bool visit(void *context, const struct source_item *item, struct error *error)
{
    struct listing *listing = context;
    answer_fold(listing->options, item->sketch);
    const bool kept = keep_sketch(listing, item, error);
    sketch_free(item->sketch);
    return kept;
}

/* Files are read in the order of their rows, so that none is held longer than a window needs it.
   The labels get only their sizes, because their buffer still moves. */
static bool read_files(struct listing *listing, const struct source_list *list,
                       const struct place *places, struct source_visitor *visitor,
                       struct error *error)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct source_file *file = &list->files[places[i].index];
        visitor->dropped = 0;
        visitor->has_kept = false;
        if (!source_read_files(file, 1, visitor, error))
            return false;
        if (listing->keys.columns || (visitor->dropped && !visitor->has_kept))
            continue;
        const size_t label_start = listing->file_labels.size;
        escape_append(&listing->file_labels, text_of(file->name));
        const struct row row = {.label.size = listing->file_labels.size - label_start};
        if (!add_row(listing, row, places[i], &listing->file_sketch, error))
            return false;
        sketch_free(&listing->file_sketch);
    }
    return true;
}

static bool make_file_rows(struct listing *listing, const struct source_list *list,
                           struct source_visitor *visitor, struct error *error)
{
    const char **names = memory_resize(NULL, list->count, sizeof *names);
    for (size_t i = 0; i < list->count; i++)
        names[i] = list->files[i].name;
    struct place *places = series_place_files(names, list->count);
    free(names);
    listing->rows = memory_resize(NULL, list->count, sizeof *listing->rows);
    const bool done = read_files(listing, list, places, visitor, error);
    free(places);

    const uint8_t *label = listing->file_labels.data;
    for (size_t i = 0; i < listing->row_count; label += listing->rows[i++].label.size)
        listing->rows[i].label.data = label;
    return done;
}

/* Once --by has settled the keys' columns, a visit changes nothing but the groups. */
static bool read_sources(struct listing *listing, const struct selection *selection,
                         struct error *error)
{
    const struct options *options = listing->options;
    listing->keys = (struct key_rule){selection->key_columns > 0, selection->key_columns};
    struct source_visitor visitor = {
        .sketch = &listing->sketch,
        .visit = visit,
        .context = listing,
        .visits_at_once = listing->keys.settled,
        .selection = selection,
        .threads = options->threads,
        .memory_limit = options->max_memory,
        .ignore_missing = options->ignore_missing,
    };
    struct source_list list = {0};
    const bool done =
        source_find(options->operands, options->operand_count, &visitor, &list, error) &&
        (options->request.by ? source_read_files(list.files, list.count, &visitor, error)
                             : make_file_rows(listing, &list, &visitor, error));
    source_list_free(&list);
    return done;
}

/* An empty file has only the key in its name, which is no row among keys with more columns. */
static size_t drop_short_keys(struct key_rule *rule, const struct group **groups, size_t count)
{
    if (!rule->settled)
        rule->columns = text_count(group_key(groups[0]), '\t') + 1;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!sketch_is_empty(&groups[i]->sketch) ||
            text_count(group_key(groups[i]), '\t') + 1 == rule->columns)
            groups[kept++] = groups[i];
    return kept;
}

/* Rows that do not depend on one another stay in byte order. */
static struct place *place_groups(const struct options *options, const struct group *const *groups,
                                  size_t count)
{
    if (!options->window && !options->cumulative && !options->tells_new) {
        struct place *places = memory_resize(NULL, count, sizeof *places);
        for (size_t i = 0; i < count; i++)
            places[i] = (struct place){.index = i};
        return places;
    }
    struct text *keys = memory_resize(NULL, count, sizeof *keys);
    for (size_t i = 0; i < count; i++)
        keys[i] = group_key(groups[i]);
    struct place *places = series_place_keys(keys, count);
    free(keys);
    return places;
}

static bool make_key_rows(struct listing *listing, struct error *error)
{
    const struct group **groups = groups_sorted(listing->groups);
    const size_t count = drop_short_keys(&listing->keys, groups, groups_count(listing->groups));
    struct place *places = place_groups(listing->options, groups, count);

    listing->rows = memory_resize(listing->rows, count, sizeof *listing->rows);
    listing->row_count = 0;
    bool done = true;
    for (size_t i = 0; i < count && done; i++) {
        const struct group *group = groups[places[i].index];
        const struct row row = {.label = group_key(group)};
        done = add_row(listing, row, places[i], &group->sketch, error);
    }
    free(places);
    free(groups);
    return done;
}

static bool report_rows(struct listing *listing, struct error *error)
{
    struct table table = {
        .label_name = listing->keys.columns ? "key" : "file",
        .rows = listing->rows,
        .row_count = listing->row_count,
        .key_columns = listing->keys.columns,
    };
    if (listing->options->tells_new)
        newcomers_extend(&listing->newcomers, &table);
    return report_table(&listing->options->report, &table, error);
}

static bool has_key_rows(const struct listing *listing)
{
    return groups_count(listing->groups) && (listing->keys.columns || !listing->keys.settled);
}

bool count_each(const struct options *options, const struct selection *selection,
                struct error *error)
{
    struct listing listing = {
        .options = options,
        .window.length = options->cumulative ? WINDOW_ENDLESS : options->window,
        .groups = groups_new(options->max_memory),
    };
    const bool done = read_sources(&listing, selection, error) &&
                      (!has_key_rows(&listing) || make_key_rows(&listing, error)) &&
                      report_rows(&listing, error);
    window_clear(&listing.window);
    newcomers_free(&listing.newcomers);
    free(listing.rows);
    sketch_free(&listing.sketch);
    sketch_free(&listing.file_sketch);
    groups_free(listing.groups);
    buffer_free(&listing.file_labels);
    return done;
}
