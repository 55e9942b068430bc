#include <config.h>

#include "load/row_list.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "table/key_order.h"

static bool shows(const struct row_list *list, struct text period)
{
    const struct selection *selection = list->rows.source.selection;
    struct buffer room = {0};
    bool is_shown = true;
    for (size_t i = 0; is_shown && i < selection->condition_count; i++) {
        struct text value = period;
        uint8_t name[PERIOD_NAME_MAX];
        struct error never;
        is_shown = !list->rows.chooses[i] ||
                   (selection_coarsen(&selection->terms[i], &value, name, &never) &&
                    selection_passes(&selection->terms[i], value, &room));
    }
    buffer_free(&room);
    return is_shown;
}

bool row_list_shows(const struct row_list *list, int64_t position)
{
    uint8_t name[PERIOD_NAME_MAX];
    return shows(list, (struct text){name, period_name_ordinal(list->period, position, name)});
}

static bool is_shown(const struct row_list *list, const struct stored_row *row)
{
    const struct selection *selection = list->rows.source.selection;
    if (!list->rows.source.time.looks_back || !selection->condition_count)
        return true;
    return row->is_dated ? row_list_shows(list, row->position) : shows(list, text_of("-"));
}

/* Files that --at has coarsened to one period make one row. A row is left out if --where drops all
   of its sketches. */
static bool visit_files(struct row_list *list, struct row_visitor visitor, struct error *error)
{
    struct source_visitor *source = &list->rows.source;
    const struct dated_row *const end = list->files.items + list->files.count;
    const struct dated_row *visited = NULL;
    bool has_row = false;
    for (const struct dated_row *file = list->files.items; file < end; file++) {
        const size_t dropped = source->dropped;
        source->has_kept = false;
        if (!rows_read(&list->rows, &list->sources.files[file->file], 1, error))
            return false;
        has_row |= source->has_kept || source->dropped == dropped;
        const bool continues = source->time.has_at && file + 1 < end &&
                               file[1].series_number == file->series_number &&
                               file[1].position == file->position;
        if (continues || !has_row)
            continue;
        struct stored_row row = {
            .label = file->label,
            .sketch = &list->rows.keyless,
            .starts_series = !visited || visited->series_number != file->series_number,
            .is_dated = file->is_dated,
            .position = file->position,
            .series = file->series,
        };
        assert(row.starts_series || visited->position <= file->position);
        row.is_shown = is_shown(list, &row);
        if (!visitor.visit(visitor.context, &row, error))
            return false;
        visited = file;
        has_row = false;
        sketch_free(&list->rows.keyless);
    }
    return true;
}

static bool visit_keys(const struct row_list *list, size_t start, size_t end,
                       struct row_visitor visitor, struct error *error)
{
    const struct group **groups = list->sorted;
    for (size_t i = start; i < end; i++) {
        if (i + PREFETCH_DISTANCE < end)
            group_prefetch(groups[i + PREFETCH_DISTANCE]);
        const struct stored_row row = {group_key(groups[i]), &groups[i]->sketch, .is_shown = true};
        if (!visitor.visit(visitor.context, &row, error))
            return false;
    }
    return true;
}

/* Visits the series that start in the range, each to its end. */
static bool visit_series(const struct row_list *list, size_t start, size_t end,
                         struct row_visitor visitor, struct error *error)
{
    const struct series_order *order = &list->series;
    const struct series_key *keys = order->keys;
    size_t i = start;
    while (i < end && !series_order_starts(order, i))
        i++;
    bool done = true;
    for (bool starts = true; done && (i < end || !starts);) {
        if (i + PREFETCH_DISTANCE < end) {
            group_prefetch(keys[i + PREFETCH_DISTANCE].group);
            __builtin_prefetch(&keys[i + PREFETCH_DISTANCE].series->key_size);
            sketch_prefetch(&keys[i + PREFETCH_DISTANCE / 2].group->sketch, 0);
        }
        const struct series_key *key = &keys[i];
        const bool is_dated = key->position != SERIES_UNDATED;
        struct stored_row row = {group_key(key->group),
                                 &key->group->sketch,
                                 starts,
                                 is_dated,
                                 .position = is_dated ? key->position : 0,
                                 .series = group_key(key->series)};
        row.is_shown = is_shown(list, &row);

        /* Keys that --at has coarsened to one period make one row. */
        struct sketch united = {0};
        for (;;) {
            starts = ++i == order->count || series_order_starts(order, i);
            if (starts || !list->rows.source.time.has_at || keys[i].position != key->position)
                break;
            if (row.sketch != &united)
                sketch_merge(&united, row.sketch);
            sketch_merge(&united, &keys[i].group->sketch);
            row.sketch = &united;
        }
        done = visitor.visit(visitor.context, &row, error);
        sketch_free(&united);
    }
    return done;
}

bool row_list_visit(struct row_list *list, size_t part, size_t parts, struct row_visitor visitor,
                    struct error *error)
{
    assert(part < parts);
    if (list->files.items) {
        assert(parts == 1);
        return visit_files(list, visitor, error);
    }
    const size_t start = (size_t)((uint64_t)list->key_count * part / parts);
    const size_t end = (size_t)((uint64_t)list->key_count * (part + 1) / parts);
    return (list->rows.source.time.in_series ? visit_series : visit_keys)(list, start, end, visitor,
                                                                          error);
}

/* Names the first keys, in byte order, whose periods do not agree. */
static bool refuse_periods(const struct rows *rows, struct error *error)
{
    const struct group **groups = groups_sorted(rows->groups);
    struct dated_row items[PERIOD_YEAR + 1];
    struct dated_rows firsts = {.items = items};
    unsigned seen = 0;
    for (size_t i = 0, count = groups_count(rows->groups); i < count; i++) {
        const struct text key = group_key(groups[i]);
        const struct text period = key_column_value(key, rows->period_column);
        const unsigned length = 1U << period_of_name(period);
        if (!(seen & length) && !text_is_dash(period)) {
            items[firsts.count++] = (struct dated_row){key, .period = period};
            seen |= length;
        }
    }
    free(groups);
    return dated_rows_read_periods(&firsts, error);
}

static bool order_series(struct row_list *list, struct error *error)
{
    const struct rows *rows = &list->rows;
    if (!rows->period_column)
        return error_set(error, "the keys hold no period, so they have no order in time; %s",
                         selection_has_by(rows->source.selection)
                             ? "add one to --by, such as day"
                             : "count them with --each, or say which column holds "
                               "periods, as in --by 1:year");
    const enum period wanted = rows->source.time.at_period;
    list->series =
        (struct series_order){rows->period_column, wanted, .threads = rows->source.threads};
    if (!series_order_make(&list->series, rows->groups))
        return refuse_periods(rows, error);
    list->period = series_order_coarsen(list->series.period, wanted);
    return true;
}

static bool list_keys(struct row_list *list, struct error *error)
{
    struct rows *rows = &list->rows;
    if (!rows_read(rows, list->sources.files, list->sources.count, error))
        return false;
    sketch_free(&rows->keyless);
    list->key_count = groups_count(rows->groups);
    if (list->key_count == 0) {
        /* A report without rows still has their headings. */
        rows->schema = rows->source.left_out.schema;
        rows->period_column = rows->source.left_out.period_column;
    }
    list->series_columns = schema_count(rows->schema) - (rows->period_column > 0);
    if (rows->source.time.in_series)
        return list->key_count == 0 || order_series(list, error);
    list->sorted = groups_list(rows->groups);
    key_order_sort(list->sorted, list->key_count, rows->source.threads);
    return true;
}

static bool list_files(struct row_list *list, struct error *error)
{
    struct rows *rows = &list->rows;
    rows->agreed_columns = rows->agreed.key_columns = 0;
    if (!dated_rows_of_files(&list->files, &list->sources, rows->source.time, error))
        return false;
    list->period = list->files.period;
    list->series_columns = list->files.has_several_series;
    return list->period || !rows->source.time.has_at || !rows->survey.has_row ||
           error_set(error, "--at: no period is in the sketches' keys or in their files' names");
}

/* A file whose keys have all expired holds an empty sketch. It makes no row of a series. */
static bool is_emptied_table(const struct row_list *list)
{
    for (size_t i = 0; i < list->sources.count; i++)
        if (list->sources.files[i].period.size)
            return false;
    return list->rows.source.time.in_series && !list->rows.survey.has_row;
}

bool row_list_make(struct row_list *list, const char *const *operands, size_t count,
                   struct error *error)
{
    struct rows *rows = &list->rows;
    assert(!rows->flattens);
    rows->keeps_empty_files = true;
    rows_start(rows);
    if (!source_list_find(&list->sources, operands, count, true, rows->source.ignore_missing,
                          error))
        return false;
    survey_take(&rows->survey, list->sources.files, list->sources.count);
    const bool has_keys = selection_has_by(rows->source.selection) || rows->survey.key_columns ||
                          is_emptied_table(list);
    return (has_keys ? list_keys : list_files)(list, error);
}
