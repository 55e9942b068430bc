#include <config.h>

#include "commands/count_series.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "commands/answer.h"
#include "hll/overlap.h"
#include "hll/window.h"
#include "report/report.h"

struct count_series {
    const struct options *options;
    const struct row_list *list;
    struct count_answers *answers;
    struct window windows[WIDTHS_MAX];
    size_t window_count;   /* 0 if each sketch is counted by itself */
    struct sketch earlier; /* for --new, the union of the rows so far */

    /* For --at. */
    bool knows_at;
    int64_t at_position;
    struct sketch at; /* of that period */
    bool owes_answer; /* for the series of this label */
    struct text label;
};

void count_series_free(struct count_answers *answers)
{
    free(answers->rows);
    free(answers->new);
    free(answers->returning);
}

static void make_room(struct count_answers *answers, size_t more, bool tells_new)
{
    if (more <= answers->capacity - answers->count)
        return;
    answers->rows = memory_grow(answers->rows, &answers->capacity, answers->count + more,
                                sizeof *answers->rows);
    const size_t parts = tells_new ? answers->capacity : 1;
    answers->new = memory_resize(answers->new, parts, sizeof *answers->new);
    answers->returning = memory_resize(answers->returning, parts, sizeof *answers->returning);
}

void count_series_join(struct count_answers *answers, struct count_answers *more, bool tells_new)
{
    const bool has_hidden = answers->has_hidden || more->has_hidden;
    if (answers->count == 0) {
        count_series_free(answers);
        *answers = *more;
    } else {
        make_room(answers, more->count, tells_new);
        for (size_t i = 0; i < more->count; i++, answers->count++) {
            answers->rows[answers->count] = more->rows[i];
            if (tells_new) {
                answers->new[answers->count] = more->new[i];
                answers->returning[answers->count] = more->returning[i];
            }
        }
        count_series_free(more);
    }
    answers->has_hidden = has_hidden;
    *more = (struct count_answers){0};
}

static void add_answer(struct count_series *series, struct text label, struct estimate estimate)
{
    struct count_answers *answers = series->answers;
    make_room(answers, 1, series->options->tells_new);
    answers->rows[answers->count++] = (struct row){label, estimate};
}

static bool check_memory(const struct count_series *series, struct error *error)
{
    size_t memory = 0;
    for (size_t i = 0; i < series->window_count; i++)
        memory += series->windows[i].memory;
    return memory <= series->options->max_memory ||
           error_set(error,
                     "the window needs more than %zu bytes; shorten it, or raise --max-memory",
                     series->options->max_memory);
}

static bool answer_windows(struct count_series *series, struct text label, struct error *error)
{
    for (size_t i = 0; i < series->window_count; i++) {
        const struct tag *tag;
        const struct estimate estimate = window_estimate(&series->windows[i], &tag);
        add_answer(series, label, estimate);
        if (!answer_check(series->options, tag, estimate.is_exact, error))
            return false;
    }
    return true;
}

/* The row stays exact only if its parts are. */
static bool answer_new(struct count_series *series, struct text label, const struct sketch *sketch,
                       struct error *error)
{
    struct estimate all = estimate_sketch(sketch);
    const struct overlap_split split =
        overlap_split(&series->earlier, sketch, all, series->options->report.style->has_intervals);
    all.is_exact &= split.new.is_exact;
    add_answer(series, label, all);
    series->answers->new[series->answers->count - 1] = split.new;
    series->answers->returning[series->answers->count - 1] = split.returning;

    sketch_merge(&series->earlier, sketch);
    return answer_check_sketch(series->options, &series->earlier, error) &&
           report_check(text_of("union"), split.new, error);
}

/* The windows already hold the sketch. */
static bool answer(struct count_series *series, struct text label, const struct sketch *sketch,
                   struct error *error)
{
    if (series->window_count)
        return answer_windows(series, label, error);
    if (series->options->tells_new)
        return answer_new(series, label, sketch, error);
    add_answer(series, label, estimate_sketch(sketch));
    return answer_check_sketch(series->options, sketch, error);
}

static void clear(struct count_series *series)
{
    for (size_t i = 0; i < series->window_count; i++)
        window_clear(&series->windows[i]);
    sketch_free(&series->earlier);
    sketch_free(&series->at);
}

static bool visit_row(void *context, const struct stored_row *row, struct error *error)
{
    struct count_series *series = context;
    if (row->starts_series)
        clear(series);
    series->answers->has_hidden |= !row->is_shown;
    for (size_t i = 0; i < series->window_count; i++)
        window_add(&series->windows[i], row->position, row->sketch);
    if (!row->is_shown && series->options->tells_new)
        sketch_merge(&series->earlier, row->sketch);
    return check_memory(series, error) &&
           (!row->is_shown || answer(series, row->label, row->sketch, error));
}

/* For --at: takes a sketch from `age` periods before the one that is asked about. */
static void gather(struct count_series *series, uint64_t age, const struct sketch *sketch)
{
    const struct options *options = series->options;
    for (size_t i = 0; i < series->window_count; i++)
        if (options->cumulative || age < options->windows.items[i])
            window_add(&series->windows[i], 0, sketch);
    if (age == 0 && series->window_count == 0)
        sketch_merge(&series->at, sketch);
    else if (options->tells_new)
        sketch_merge(&series->earlier, sketch);
}

static bool place_at(struct count_series *series, struct error *error)
{
    const struct options *options = series->options;
    const enum period held = series->list->period;
    const enum period asked = series->list->rows.source.time.at_period;
    uint8_t name[PERIOD_NAME_MAX];
    const struct text holder = {name, when_name(&options->at, held, name)};
    if (asked && asked != held)
        return error_set(error, "--at: the rows are %ss, which make no %ss; ask for one, as in %s",
                         period_word(held), period_word(asked), escape_shown(holder).string);
    if (period_read(holder, &series->at_position) != held)
        return error_set(error, "--at: rows of years go from 1900 to 2099, so none can be %s",
                         escape_shown(holder).string);
    series->knows_at = true;
    series->answers->has_hidden =
        !options->cumulative && !row_list_shows(series->list, series->at_position);
    return true;
}

/* For --at: gives the series that has just ended its one answer. */
static bool conclude(struct count_series *series, struct error *error)
{
    const bool done = !series->owes_answer || answer(series, series->label, &series->at, error);
    series->owes_answer = false;
    clear(series);
    return done;
}

/* Records with no time were at no period, so their row is left out. */
static bool visit_row_at(void *context, const struct stored_row *row, struct error *error)
{
    struct count_series *series = context;
    if (row->starts_series && !conclude(series, error))
        return false;
    if (!row->is_dated)
        return true;
    if (!series->knows_at && !place_at(series, error))
        return false;
    series->owes_answer = !series->answers->has_hidden;
    series->label = row->series;
    /* A row that --cumulative passes over still shows that its series exists. */
    if (row->position <= series->at_position && (row->is_shown || !series->options->cumulative))
        gather(series, (uint64_t)(series->at_position - row->position), row->sketch);
    return true;
}

bool count_series_answer(const struct options *options, struct row_list *list, size_t part,
                         size_t parts, struct count_answers *answers, struct error *error)
{
    struct count_series series = {options, list, answers,
                                  .window_count = options->cumulative ? 1 : options->windows.count};
    /* The windows of --at never move, so they need to keep only their unions. */
    for (size_t i = 0; i < series.window_count; i++)
        series.windows[i].length = options->cumulative || options->at_spelling
                                       ? WINDOW_ENDLESS
                                       : options->windows.items[i];
    const struct row_visitor visitor = {options->at_spelling ? visit_row_at : visit_row, &series};
    const bool done = row_list_visit(list, part, parts, visitor, error) && conclude(&series, error);
    clear(&series);
    for (size_t i = 0; i < series.window_count; i++)
        window_free(&series.windows[i]);
    return done;
}
