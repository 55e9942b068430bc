#include <config.h>

#include "load/rows.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"

#define UNSETTLED SIZE_MAX

static bool agree(struct rows *rows, const struct key_picker *picked, struct error *error)
{
    struct rows_agreement *agreed = &rows->agreed;
    const size_t columns = schema_count(picked->schema);
    if (agreed->key_columns == UNSETTLED)
        rows->agreed_columns = agreed->key_columns = columns;
    const char *remedy = rows->remedy ? rows->remedy : "";
    if (columns != agreed->key_columns)
        return error_set(error, "the number of key columns changes from %zu to %zu%s",
                         agreed->key_columns, columns, remedy);
    schema_union_gain(&agreed->names, picked->schema, (struct text){0});
    if (!rows->allows_mixed && !schema_union_check(&agreed->names, error))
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
    const struct key_picker *picked = item->picked;

    /* A job with no input leaves an empty sketch, which has only the key in its file's name. */
    const bool is_blank = !item->stored->key_columns && sketch_is_empty(item->sketch);
    const bool is_row = !is_blank || (picked->schema && rows->keeps_empty_files &&
                                      (selection_has_by(picked->selection) ||
                                       picked->file->key_columns == rows->survey.key_columns));
    if (picked->is_news || schema_count(picked->schema) != rows->agreed_columns) {
        pthread_mutex_lock(&rows->lock);
        for (size_t i = 0; i < picked->selection->condition_count; i++)
            rows->chooses[i] |= picked->steps[i].chooses;
        const bool agrees = !is_row || agree(rows, picked, error);
        pthread_mutex_unlock(&rows->lock);
        if (!agrees)
            return false;
    }
    if (!is_row || !picked->schema)
        return true;
    if (rows->precision)
        sketch_fold(item->sketch, rows->precision);
    return merge_queue_add(item->queue, rows->groups, picked->key, item->sketch, error);
}

static void checkpoint(void *context, bool goes_back)
{
    struct rows *rows = context;
    if (goes_back)
        rows->agreed = rows->agreed_before;
    rows->agreed_before = rows->agreed;
    rows->agreed_columns = rows->agreed.key_columns;
}

void rows_start(struct rows *rows)
{
    struct source_visitor *source = &rows->source;
    assert(!rows->groups && source->selection);
    rows->groups = groups_new(source->memory_limit);
    rows->survey = (struct survey){source->selection, .needs_period = source->time.in_series};
    pthread_mutex_init(&rows->lock, NULL);
    rows->agreed_columns = rows->agreed.key_columns = UNSETTLED;
    rows->chooses = memory_zeroed(source->selection->condition_count, sizeof *rows->chooses);
    source->sketch = &rows->keyless;
    source->visit = rows->flattens ? NULL : take_row;
    source->checkpoint = rows->flattens ? NULL : checkpoint;
    source->context = rows;
    source->survey = &rows->survey;
}

bool rows_read(struct rows *rows, const struct source_file *files, size_t count,
               struct error *error)
{
    assert(rows->source.context == rows && rows->flattens == !rows->source.visit);
    if (!source_read_files(files, count, &rows->source, error))
        return false;
    if (rows->precision)
        sketch_fold(&rows->keyless, rows->precision);
    /* The only file with names may be one that --where has left out. */
    struct schema_union names = rows->agreed.names;
    if (names.schema)
        schema_union_gain(&names, rows->source.left_out.schema, (struct text){0});
    rows->schema = names.schema;
    rows->period_column = rows->agreed.period_column;
    return true;
}

bool rows_load(struct rows *rows, const struct source_file *files, size_t count,
               struct error *error)
{
    if (!rows->groups)
        rows_start(rows);
    if (!rows->flattens || selection_is_active(rows->source.selection))
        survey_take(&rows->survey, files, count);
    if (!rows->schema && groups_count(rows->groups)) {
        /* An earlier call found no keys. If its union is empty, these files may bring some. */
        assert(groups_count(rows->groups) == 1);
        sketch_merge(&rows->keyless, rows_union(rows));
        groups_clear(rows->groups);
    }
    if (!rows_read(rows, files, count, error))
        return false;
    if (rows->schema || (selection_has_by(rows->source.selection) && !rows->flattens))
        return true;
    const bool done = groups_merge(rows->groups, (struct text){0}, &rows->keyless, error);
    sketch_free(&rows->keyless);
    return done;
}

const struct sketch *rows_union(const struct rows *rows)
{
    static const struct sketch nothing;
    const struct group **groups = groups_list(rows->groups);
    const struct sketch *sketch = groups_count(rows->groups) ? &groups[0]->sketch : &nothing;
    free(groups);
    return sketch;
}

void rows_free(struct rows *rows)
{
    if (!rows->groups)
        return;
    groups_free(rows->groups);
    survey_free(&rows->survey);
    sketch_free(&rows->keyless);
    pthread_mutex_destroy(&rows->lock);
    free(rows->chooses);
}
