#include <config.h>

#include "load/rows.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "calendar/dated_name.h"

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
};

/* A row that is yet to be visited. */
struct place {
    struct stored_row row;
    struct text period; /* as its key or its file's name spells it */
    size_t index;       /* among the files or the sorted groups */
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
    return groups_merge(rows->groups, picked->key, item->sketch, error);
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
        const enum period period = calendar_read_bucket(place->period, &place->row.position);
        place->row.is_dated = period != PERIOD_NONE;
        if (period && !dated) {
            dated = place;
            rows->period = period;
        } else if (period && period != rows->period) {
            return error_set(
                error,
                "'%s' is for a%s %s and '%s' for a%s %s; give periods of one length, "
                "or make them so, as with --by %s",
                escape_shown(dated->row.label).string, rows->period == PERIOD_HOUR ? "n" : "",
                calendar_period_word(rows->period), escape_shown(place->row.label).string,
                period == PERIOD_HOUR ? "n" : "", calendar_period_word(period),
                calendar_period_word(period > rows->period ? period : rows->period));
        }
    }
    for (const struct place *place = places; place < places + count; place++)
        if (!place->row.is_dated && !text_equal(place->period, text_of("-")))
            return error_set(error,
                             "'%s' has no period, so it has no place among the others; leave it "
                             "out, or count with --each",
                             escape_shown(place->row.label).string);
    return true;
}

/* Rows of one series text make a series, but each "-" row stands alone. */
static void sort_by_series(struct place *places, size_t count, bool keeps_given_order)
{
    qsort(places, count, sizeof *places, by_series_text);
    const struct place *previous = NULL;
    for (size_t i = 0; i < count; i++) {
        struct place *place = &places[i];
        place->series = keeps_given_order ? place->index : i;
        if (!place->row.is_dated)
            continue;
        if (previous && text_equal(previous->row.series, place->row.series))
            place->series = previous->series;
        previous = place;
    }
    qsort(places, count, sizeof *places, by_series_and_time);
}

static bool place_keys(struct rows *rows, struct place *places, size_t count, struct error *error)
{
    if (!rows->period_column)
        return error_set(error, "the keys hold no period, so they have no order in time; %s",
                         has_by(rows) ? "add one to --by, such as day"
                                      : "count them with --each, or say which column holds "
                                        "periods, as in --by 1:year");
    for (struct place *place = places; place < places + count; place++) {
        const struct text key = place->row.label;
        struct text after = key;
        for (size_t i = 0; i < rows->period_column; i++)
            text_split(&after, '\t', &place->period);
        size_t size = (size_t)(place->period.data - key.data);
        size -= size && !after.size;
        uint8_t *series = arena_reserve(&rows->state->texts, key.size);
        memcpy(series, key.data, size);
        if (after.size)
            memcpy(series + size, after.data, after.size);
        place->row.series = arena_keep(&rows->state->texts, size + after.size);
    }
    if (!date_places(rows, places, count, error))
        return false;
    sort_by_series(places, count, false);
    return true;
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
    sort_by_series(places, count, true);

    for (const struct place *place = places + 1; place < places + count; place++)
        if (place->series == place[-1].series && place->row.position == place[-1].row.position &&
            !text_equal(place->row.label, place[-1].row.label))
            return error_set(
                error, "'%s' and '%s' are for the same %s; unite them with --by %s",
                escape_shown(place[-1].row.label).string, escape_shown(place->row.label).string,
                calendar_period_word(rows->period), calendar_period_word(rows->period));
    return true;
}

/* Files with no date in any name go in the order given. Years count only if all names are such. */
static bool place_files(struct rows *rows, struct place *places, size_t count, struct error *error)
{
    bool is_dated = false;
    bool has_undated = false;
    for (size_t i = 0; i < count; i++) {
        const enum period period = calendar_period_of(places[i].period);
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
    const enum period wanted = rows->request.at_period;
    if (!rows->period || wanted <= rows->period || !calendar_can_make(rows->period, wanted))
        return;
    rows->period = wanted;
    for (struct place *place = places; place < places + count; place++) {
        uint8_t name[BUCKET_NAME_MAX];
        if (place->row.is_dated)
            calendar_read_bucket((struct text){name, calendar_coarsen(place->period, wanted, name)},
                                 &place->row.position);
    }
}

static bool shows(const struct rows *rows, struct text period)
{
    const struct selection *selection = rows->request.selection;
    struct buffer room = {0};
    bool is_shown = true;
    for (size_t i = 0; is_shown && selection && i < selection->condition_count; i++) {
        struct text value = period;
        uint8_t name[BUCKET_NAME_MAX];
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
    uint8_t name[BUCKET_NAME_MAX];
    return shows(rows, (struct text){name, calendar_name_ordinal(rows->period, position, name)});
}

struct walk {
    bool (*visit)(void *context, const struct stored_row *row, struct error *error);
    void *context;
    const struct group **groups; /* NULL if the rows are files */
};

static bool visit_places(struct rows *rows, const struct place *places, size_t count,
                         struct walk walk, struct error *error)
{
    struct rows_state *state = rows->state;
    const struct place *visited = NULL;
    bool has_row = false;
    for (const struct place *place = places; place < places + count; place++) {
        const bool continues = rows->request.has_at && place + 1 < places + count &&
                               place[1].series == place->series &&
                               place[1].row.position == place->row.position;
        struct stored_row row = place->row;
        row.sketch = &state->keyless;
        if (!walk.groups) {
            const size_t dropped = rows->dropped;
            const bool had_kept = rows->has_kept;
            state->visitor.has_kept = false;
            if (!read_files(rows, &state->list.files[place->index], 1, error))
                return false;
            has_row |= rows->has_kept || rows->dropped == dropped;
            rows->has_kept |= had_kept;
        } else if (continues || has_row) {
            sketch_merge(&state->keyless, &walk.groups[place->index]->sketch);
            has_row = true;
        } else {
            row.sketch = &walk.groups[place->index]->sketch;
            has_row = true;
        }
        if (continues || !has_row)
            continue;
        row.starts_series = !visited || visited->series != place->series;
        row.is_shown = !rows->request.looks_back ||
                       (row.is_dated ? rows_shows(rows, row.position) : shows(rows, text_of("-")));
        if (!walk.visit(walk.context, &row, error))
            return false;
        visited = place;
        has_row = false;
        sketch_free(&state->keyless);
    }
    return true;
}

static bool walk_files(struct rows *rows, struct walk walk, struct error *error)
{
    struct rows_state *state = rows->state;
    const size_t count = state->list.count;
    state->key_columns = state->agreed.key_columns = 0;
    struct place *places = memory_resize(NULL, count, sizeof *places);
    struct buffer room = {0};
    for (size_t i = 0; i < count; i++) {
        const struct source_file *file = &state->list.files[i];
        places[i] = (struct place){
            {.label = keep_escaped(rows, text_of(file->name), &room)}, file->period, .index = i};
    }
    buffer_free(&room);
    bool done = !count || place_files(rows, places, count, error);
    if (done) {
        coarsen_places(rows, places, count);
        done = visit_places(rows, places, count, walk, error);
    }
    free(places);
    return done;
}

static bool walk_keys(struct rows *rows, struct walk walk, struct error *error)
{
    struct rows_state *state = rows->state;
    if (!read_files(rows, state->list.files, state->list.count, error))
        return false;
    sketch_free(&state->keyless);
    const size_t count = groups_count(rows->groups);
    if (count == 0) {
        /* A report without rows still has their headings. */
        rows->schema = state->visitor.left_out.schema;
        rows->key_columns = schema_count(rows->schema);
        rows->period_column = state->visitor.left_out.period_column;
    }
    rows->series_columns = rows->key_columns - (rows->period_column > 0);
    walk.groups = groups_sorted(rows->groups);
    bool done = true;
    if (rows->request.in_series && count) {
        struct place *places = memory_resize(NULL, count, sizeof *places);
        for (size_t i = 0; i < count; i++)
            places[i] = (struct place){{.label = group_key(walk.groups[i])}, .index = i};
        done = place_keys(rows, places, count, error);
        if (done) {
            coarsen_places(rows, places, count);
            done = visit_places(rows, places, count, walk, error);
        }
        free(places);
    }
    for (size_t i = 0; done && !rows->request.in_series && i < count; i++) {
        const struct stored_row row = {group_key(walk.groups[i]), &walk.groups[i]->sketch,
                                       .is_shown = true};
        done = walk.visit(walk.context, &row, error);
    }
    free(walk.groups);
    return done;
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

bool rows_walk(struct rows *rows, const char *const *operands, size_t count,
               bool (*visit)(void *context, const struct stored_row *row, struct error *error),
               void *context, struct error *error)
{
    struct rows_state *state = start(rows);
    state->keeps_empty_files = true;
    if (!source_find(operands, count, &state->visitor, &state->list, error))
        return false;
    source_survey(state->list.files, state->list.count, &state->visitor);
    const struct walk walk = {visit, .context = context};
    const bool has_keys = has_by(rows) || state->survey.key_columns || is_emptied_table(rows);
    return (has_keys ? walk_keys : walk_files)(rows, walk, error);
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
    groups_free(rows->groups);
    survey_free(&state->survey);
    sketch_free(&state->keyless);
    pthread_mutex_destroy(&state->lock);
    free(state->chooses);
    source_list_free(&state->list);
    arena_free(&state->texts);
    free(state);
}
