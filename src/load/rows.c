#include <config.h>

#include "load/rows.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "calendar/dated_name.h"
#include "load/series_order.h"
#include "table/key_order.h"

#define UNSETTLED SIZE_MAX

/* What the rows so far have in common. */
struct agreement {
    struct schema_union names;
    size_t key_columns; /* or UNSETTLED */
    size_t period_column;
};

struct rows_state {
    struct source_visitor visitor;
    struct survey survey;
    struct sketch keyless; /* the union of the sketches that have no key */
    bool keeps_empty_files;

    pthread_mutex_t lock; /* for the next two */
    struct agreement agreed;
    bool *chooses; /* for each condition; see looks_back */

    struct agreement agreed_before; /* the threads started */
    atomic_size_t key_columns;      /* as agreed, for a look without the lock */

    struct source_list list;
    struct arena texts;

    /* The rows that are arranged are in one of these. */
    struct place *places;
    struct series_order series;
    const struct group **sorted;
};

/* A row with its period. */
struct place {
    struct stored_row row;
    struct text period; /* as its key or its file's name spells it */
    size_t index;       /* among the files */
    size_t series;      /* the lowest index in its series */
};

static bool has_by(const struct rows *rows)
{
    const struct selection *selection = rows->request.selection;
    return selection && selection->term_count > selection->condition_count;
}

static bool agree(struct rows *rows, const struct key_picker *picked, struct error *error)
{
    struct agreement *agreed = &rows->state->agreed;
    const size_t columns = schema_count(picked->schema);
    if (agreed->key_columns == UNSETTLED)
        rows->state->key_columns = agreed->key_columns = columns;
    const char *remedy = rows->request.remedy ? rows->request.remedy : "";
    if (columns != agreed->key_columns)
        return error_set(error, "the number of key columns changes from %zu to %zu%s",
                         agreed->key_columns, columns, remedy);
    schema_union_gain(&agreed->names, picked->schema, (struct text){0});
    if (!rows->request.allows_mixed && !schema_union_check(&agreed->names, error))
        return error_set(error, "%s%s", error->message, remedy);
    if (!agreed->period_column)
        agreed->period_column = picked->period_column;
    return !picked->period_column || picked->period_column == agreed->period_column ||
           error_set(error,
                     "the period moves from key column %zu to %zu; say which with --by, as in "
                     "--by %zu:day",
                     agreed->period_column, picked->period_column, agreed->period_column);
}

static bool take_row(void *context, const struct source_item *item, struct error *error)
{
    struct rows *rows = context;
    struct rows_state *state = rows->state;
    const struct key_picker *picked = item->picked;

    /* A job with no input leaves an empty sketch, which has only the key in its file's name. */
    const bool is_blank = !item->stored->key_columns && sketch_is_empty(item->sketch);
    const bool is_row =
        !is_blank || (picked->schema && state->keeps_empty_files &&
                      (has_by(rows) || picked->file->key_columns == state->survey.key_columns));
    if (picked->is_news || schema_count(picked->schema) != state->key_columns) {
        pthread_mutex_lock(&state->lock);
        for (size_t i = 0; i < picked->selection->condition_count; i++)
            state->chooses[i] |= picked->steps[i].chooses;
        const bool agrees = !is_row || agree(rows, picked, error);
        pthread_mutex_unlock(&state->lock);
        if (!agrees)
            return false;
    }
    if (!is_row || !picked->schema)
        return true;
    if (rows->request.precision)
        sketch_fold(item->sketch, rows->request.precision);
    return merge_queue_add(item->queue, rows->groups, picked->key, item->sketch, error);
}

static void checkpoint(void *context, bool goes_back)
{
    struct rows_state *state = ((struct rows *)context)->state;
    if (goes_back)
        state->agreed = state->agreed_before;
    state->agreed_before = state->agreed;
    state->key_columns = state->agreed.key_columns;
}

static struct rows_state *start(struct rows *rows)
{
    if (rows->state)
        return rows->state;
    const struct rows_request *request = &rows->request;
    struct rows_state *state = rows->state = memory_zeroed(1, sizeof *state);
    rows->groups = groups_new(request->memory_limit);
    pthread_mutex_init(&state->lock, NULL);
    state->key_columns = state->agreed.key_columns = UNSETTLED;
    state->chooses = memory_zeroed(request->selection ? request->selection->term_count + 1 : 1,
                                   sizeof *state->chooses);
    state->visitor = (struct source_visitor){
        .sketch = &state->keyless,
        .context = rows,
        .selection = request->selection,
        .time = {request->in_series, request->looks_back, request->has_at, request->at_period},
        .survey = &state->survey,
        .threads = request->threads,
        .memory_limit = request->memory_limit,
        .ignore_missing = request->ignore_missing,
    };
    return state;
}

static bool read_files(struct rows *rows, const struct source_file *files, size_t count,
                       struct error *error)
{
    struct rows_state *state = rows->state;
    struct source_visitor *visitor = &state->visitor;
    visitor->visit = rows->request.flattens ? NULL : take_row;
    visitor->checkpoint = rows->request.flattens ? NULL : checkpoint;
    const bool done = source_read_files(files, count, visitor, error);
    if (rows->request.precision && done)
        sketch_fold(&state->keyless, rows->request.precision);
    rows->found = visitor->found;
    rows->dropped = visitor->dropped;
    rows->has_kept = visitor->has_kept;
    /* The only file with names may be one that --where has left out. */
    struct schema_union names = state->agreed.names;
    if (names.schema)
        schema_union_gain(&names, visitor->left_out.schema, (struct text){0});
    rows->schema = names.schema;
    rows->key_columns = schema_count(rows->schema);
    rows->period_column = state->agreed.period_column;
    return done;
}

bool rows_load(struct rows *rows, const struct source_file *files, size_t count,
               struct error *error)
{
    struct rows_state *state = start(rows);
    if (!rows->request.flattens || selection_is_active(rows->request.selection))
        source_survey(files, count, &state->visitor);
    const size_t columns_before = rows->key_columns;
    if (!columns_before && groups_count(rows->groups)) {
        /* The union without keys is taken back, since keys may follow if it is empty. */
        const struct group **groups = groups_list(rows->groups);
        sketch_merge(&state->keyless, &groups[0]->sketch);
        free(groups);
        groups_clear(rows->groups);
    }
    if (!read_files(rows, files, count, error))
        return false;
    if (rows->key_columns || (has_by(rows) && !rows->request.flattens))
        return true;
    const bool done = groups_merge(rows->groups, (struct text){0}, &state->keyless, error);
    sketch_free(&state->keyless);
    return done;
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_time(const void *left, const void *right)
{
    const struct place *a = left;
    const struct place *b = right;
    const int order = compare_numbers(a->row.position, b->row.position);
    return order ? order : compare_numbers((int64_t)a->index, (int64_t)b->index);
}

static int by_series_and_time(const void *left, const void *right)
{
    const struct place *a = left;
    const struct place *b = right;
    return a->series == b->series ? by_time(a, b) : a->series < b->series ? -1 : 1;
}

static int by_series_text(const void *left, const void *right)
{
    const struct place *a = left;
    const struct place *b = right;
    const int order = text_compare(a->row.series, b->row.series);
    return order ? order : compare_numbers((int64_t)a->index, (int64_t)b->index);
}

/* Gives each row its position, and the table its period. Fails unless all but "-" have periods of
   one length. */
static bool date_places(struct rows *rows, struct place *places, size_t count, struct error *error)
{
    const struct place *dated = NULL;
    for (struct place *place = places; place < places + count; place++) {
        const enum period period = period_read(place->period, &place->row.position);
        place->row.is_dated = period != PERIOD_NONE;
        if (period && !dated) {
            dated = place;
            rows->period = period;
        } else if (period && period != rows->period) {
            return error_set(error,
                             "'%s' is for a%s %s and '%s' for a%s %s; give periods of one length, "
                             "or make them so, as with --by %s",
                             escape_shown(dated->row.label).string,
                             rows->period == PERIOD_HOUR ? "n" : "", period_word(rows->period),
                             escape_shown(place->row.label).string,
                             period == PERIOD_HOUR ? "n" : "", period_word(period),
                             period_word(period > rows->period ? period : rows->period));
        }
    }
    for (const struct place *place = places; place < places + count; place++)
        if (!place->row.is_dated && !text_is_dash(place->period))
            return error_set(error,
                             "'%s' has no period, so it has no place among the others; leave it "
                             "out, or count with --each",
                             escape_shown(place->row.label).string);
    return true;
}

/* Rows of one series text make a series, but each "-" row stands alone. */
static void sort_by_series(struct place *places, size_t count)
{
    qsort(places, count, sizeof *places, by_series_text);
    const struct place *previous = NULL;
    for (size_t i = 0; i < count; i++) {
        struct place *place = &places[i];
        place->series = place->index;
        if (!place->row.is_dated)
            continue;
        if (previous && text_equal(previous->row.series, place->row.series))
            place->series = previous->series;
        previous = place;
    }
    qsort(places, count, sizeof *places, by_series_and_time);
}

static struct text keep_escaped(struct rows *rows, struct text text, struct buffer *room)
{
    room->size = 0;
    escape_append(room, text);
    return arena_copy(&rows->state->texts, buffer_text(room));
}

/* Files make one series, as when they have moved from current/ to archive/, unless a period occurs
   twice. */
static bool place_dated_files(struct rows *rows, struct place *places, size_t count,
                              struct error *error)
{
    if (!date_places(rows, places, count, error))
        return false;
    struct buffer rest = {0};
    struct buffer room = {0};
    for (size_t i = 0; i < count; i++) {
        rest.size = 0;
        if (places[i].row.is_dated)
            dated_name_append_rest(&rest, text_of(rows->state->list.files[i].name),
                                   places[i].period);
        places[i].row.series = keep_escaped(rows, buffer_text(&rest), &room);
    }
    buffer_free(&rest);
    buffer_free(&room);

    qsort(places, count, sizeof *places, by_time);
    for (const struct place *place = places + 1; place < places + count; place++)
        if (place->row.is_dated && place[-1].row.is_dated &&
            place->row.position == place[-1].row.position &&
            !text_equal(place->row.series, place[-1].row.series))
            rows->series_columns = 1;
    for (size_t i = 0; !rows->series_columns && i < count; i++)
        places[i].row.series.size = 0;
    sort_by_series(places, count);

    for (const struct place *place = places + 1; place < places + count; place++)
        if (place->series == place[-1].series && place->row.position == place[-1].row.position &&
            !text_equal(place->row.label, place[-1].row.label))
            return error_set(error, "'%s' and '%s' are for the same %s; unite them with --by %s",
                             escape_shown(place[-1].row.label).string,
                             escape_shown(place->row.label).string, period_word(rows->period),
                             period_word(rows->period));
    return true;
}

/* Files with no date in any name go in the order given. Years count only if all names are such. */
static bool place_files(struct rows *rows, struct place *places, size_t count, struct error *error)
{
    bool is_dated = false;
    bool has_undated = false;
    for (size_t i = 0; i < count; i++) {
        const enum period period = period_of_name(places[i].period);
        is_dated |= period && period != PERIOD_YEAR;
        has_undated |= !period;
    }
    if (is_dated || !has_undated) {
        const bool is_placed = place_dated_files(rows, places, count, error);
        if (is_placed || rows->request.in_series)
            return is_placed;
    } else if (rows->request.has_at && rows->state->survey.has_row) {
        return error_set(error,
                         "--at: no period is in the sketches' keys or in their files' names");
    }
    for (size_t i = 0; i < count; i++)
        places[i] = (struct place){{places[i].row.label, .position = (int64_t)places[i].index},
                                   .index = places[i].index};
    qsort(places, count, sizeof *places, by_time);
    return true;
}

static void coarsen_places(struct rows *rows, struct place *places, size_t count)
{
    const enum period held = rows->period;
    rows->period = series_order_coarsen(held, rows->request.at_period);
    for (struct place *place = places; rows->period != held && place < places + count; place++)
        if (place->row.is_dated)
            place->row.position = series_order_position(place->period, rows->period);
}

static bool shows(const struct rows *rows, struct text period)
{
    const struct selection *selection = rows->request.selection;
    struct buffer room = {0};
    bool is_shown = true;
    for (size_t i = 0; is_shown && selection && i < selection->condition_count; i++) {
        struct text value = period;
        uint8_t name[PERIOD_NAME_MAX];
        struct error never;
        is_shown = !rows->state->chooses[i] ||
                   (selection_coarsen(&selection->terms[i], &value, name, &never) &&
                    selection_passes(&selection->terms[i], value, &room));
    }
    buffer_free(&room);
    return is_shown;
}

bool rows_shows(const struct rows *rows, int64_t position)
{
    uint8_t name[PERIOD_NAME_MAX];
    return shows(rows, (struct text){name, period_name_ordinal(rows->period, position, name)});
}

static bool is_shown(const struct rows *rows, const struct stored_row *row)
{
    const struct selection *selection = rows->request.selection;
    if (!rows->request.looks_back || !selection || !selection->condition_count)
        return true;
    return row->is_dated ? rows_shows(rows, row->position) : shows(rows, text_of("-"));
}

static bool visit_files(struct rows *rows, struct rows_visitor visitor, struct error *error)
{
    struct rows_state *state = rows->state;
    const struct place *visited = NULL;
    bool has_row = false;
    for (size_t i = 0; i < state->list.count; i++) {
        const struct place *place = &state->places[i];
        const bool continues = rows->request.has_at && i + 1 < state->list.count &&
                               place[1].series == place->series &&
                               place[1].row.position == place->row.position;
        const size_t dropped = rows->dropped;
        const bool had_kept = rows->has_kept;
        state->visitor.has_kept = false;
        if (!read_files(rows, &state->list.files[place->index], 1, error))
            return false;
        has_row |= rows->has_kept || rows->dropped == dropped;
        rows->has_kept |= had_kept;
        if (continues || !has_row)
            continue;
        struct stored_row row = place->row;
        row.sketch = &state->keyless;
        row.starts_series = !visited || visited->series != place->series;
        row.is_shown = is_shown(rows, &row);
        if (!visitor.visit(visitor.context, &row, error))
            return false;
        visited = place;
        has_row = false;
        sketch_free(&state->keyless);
    }
    return true;
}

static bool visit_keys(const struct rows *rows, size_t start, size_t end,
                       struct rows_visitor visitor, struct error *error)
{
    const struct group **groups = rows->state->sorted;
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
static bool visit_series(const struct rows *rows, size_t start, size_t end,
                         struct rows_visitor visitor, struct error *error)
{
    const struct series_order *order = &rows->state->series;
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
        row.is_shown = is_shown(rows, &row);

        /* Keys that --at has coarsened to one period make one row. */
        struct sketch united = {0};
        for (;;) {
            starts = ++i == order->count || series_order_starts(order, i);
            if (starts || !rows->request.has_at || keys[i].position != key->position)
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

bool rows_visit(struct rows *rows, size_t part, size_t parts, struct rows_visitor visitor,
                struct error *error)
{
    assert(part < parts);
    if (rows->state->places) {
        assert(parts == 1);
        return visit_files(rows, visitor, error);
    }
    const size_t start = (size_t)((uint64_t)rows->key_count * part / parts);
    const size_t end = (size_t)((uint64_t)rows->key_count * (part + 1) / parts);
    return (rows->request.in_series ? visit_series : visit_keys)(rows, start, end, visitor, error);
}

static bool arrange_files(struct rows *rows, struct error *error)
{
    struct rows_state *state = rows->state;
    const size_t count = state->list.count;
    state->key_columns = state->agreed.key_columns = 0;
    struct place *places = state->places = memory_resize(NULL, count, sizeof *places);
    struct buffer room = {0};
    for (size_t i = 0; i < count; i++) {
        const struct source_file *file = &state->list.files[i];
        places[i] = (struct place){
            {.label = keep_escaped(rows, text_of(file->name), &room)}, file->period, .index = i};
    }
    buffer_free(&room);
    if (count && !place_files(rows, places, count, error))
        return false;
    coarsen_places(rows, places, count);
    return true;
}

/* Names the first keys, in byte order, whose periods do not agree. */
static bool refuse_periods(struct rows *rows, struct error *error)
{
    const struct group **groups = groups_sorted(rows->groups);
    struct place firsts[PERIOD_YEAR + 1];
    size_t count = 0;
    unsigned seen = 0;
    for (size_t i = 0; i < rows->key_count; i++) {
        const struct text key = group_key(groups[i]);
        const struct text period = series_order_period(&rows->state->series, key);
        const unsigned kind = 1U << period_of_name(period);
        if (!(seen & kind) && !text_is_dash(period)) {
            firsts[count++] = (struct place){{.label = key}, .period = period};
            seen |= kind;
        }
    }
    free(groups);
    return date_places(rows, firsts, count, error);
}

static bool arrange_series(struct rows *rows, struct error *error)
{
    if (!rows->period_column)
        return error_set(error, "the keys hold no period, so they have no order in time; %s",
                         has_by(rows) ? "add one to --by, such as day"
                                      : "count them with --each, or say which column holds "
                                        "periods, as in --by 1:year");
    struct series_order *order = &rows->state->series;
    *order = (struct series_order){rows->period_column, rows->request.at_period,
                                   .threads = rows->request.threads};
    if (!series_order_make(order, rows->groups))
        return refuse_periods(rows, error);
    rows->period = series_order_coarsen(order->period, rows->request.at_period);
    rows->sketch_memory = order->sketch_memory;
    return true;
}

static bool arrange_keys(struct rows *rows, struct error *error)
{
    struct rows_state *state = rows->state;
    if (!read_files(rows, state->list.files, state->list.count, error))
        return false;
    sketch_free(&state->keyless);
    rows->key_count = groups_count(rows->groups);
    if (rows->key_count == 0) {
        /* A report without rows still has their headings. */
        rows->schema = state->visitor.left_out.schema;
        rows->key_columns = schema_count(rows->schema);
        rows->period_column = state->visitor.left_out.period_column;
    }
    rows->series_columns = rows->key_columns - (rows->period_column > 0);
    if (rows->request.in_series)
        return rows->key_count == 0 || arrange_series(rows, error);
    state->sorted = groups_list(rows->groups);
    key_order_sort(state->sorted, rows->key_count, rows->request.threads);
    return true;
}

/* A file whose keys have all expired holds an empty sketch. It has no place in time, and no rows.
 */
static bool is_emptied_table(const struct rows *rows)
{
    const struct rows_state *state = rows->state;
    for (size_t i = 0; i < state->list.count; i++)
        if (state->list.files[i].period.size)
            return false;
    return rows->request.in_series && !state->survey.has_row;
}

bool rows_arrange(struct rows *rows, const char *const *operands, size_t count, struct error *error)
{
    struct rows_state *state = start(rows);
    state->keeps_empty_files = true;
    if (!source_find(operands, count, &state->visitor, &state->list, error))
        return false;
    source_survey(state->list.files, state->list.count, &state->visitor);
    const bool has_keys = has_by(rows) || state->survey.key_columns || is_emptied_table(rows);
    return (has_keys ? arrange_keys : arrange_files)(rows, error);
}

bool rows_filter_by_period_alone(const struct rows *rows)
{
    return !rows->state->visitor.filters_others;
}

void rows_free(struct rows *rows)
{
    struct rows_state *state = rows->state;
    if (!state)
        return;
    free(state->places);
    series_order_free(&state->series);
    free(state->sorted);
    groups_free(rows->groups);
    survey_free(&state->survey);
    sketch_free(&state->keyless);
    pthread_mutex_destroy(&state->lock);
    free(state->chooses);
    source_list_free(&state->list);
    arena_free(&state->texts);
    free(state);
}
