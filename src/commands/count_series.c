#include <config.h>

#include "commands/count_series.h"

#include <stdlib.h>

#include "base/memory.h"
#include "commands/answer.h"
#include "hll/overlap.h"
#include "report/report.h"

void count_answers_free(struct count_answers *answers)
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

void count_answers_take(struct count_answers *answers, struct count_answers *more, bool tells_new)
{
    if (answers->count == 0) {
        count_answers_free(answers);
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
        count_answers_free(more);
    }
    *more = (struct count_answers){0};
}

void count_series_init(struct count_series *series, const struct options *options,
                       struct count_answers *answers)
{
    *series = (struct count_series){
        .options = options,
        .answers = answers,
        .window_count = options->cumulative ? 1 : options->windows.count,
    };
    /* The windows of --at never move, so they need to keep only their unions. */
    for (size_t i = 0; i < series->window_count; i++)
        series->windows[i].length = options->cumulative || options->at_spelling
                                        ? WINDOW_ENDLESS
                                        : options->windows.items[i];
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

bool count_series_step(struct count_series *series, const struct stored_row *row,
                       struct error *error)
{
    for (size_t i = 0; i < series->window_count; i++)
        window_add(&series->windows[i], row->position, row->sketch);
    if (!row->is_shown && series->options->tells_new)
        sketch_merge(&series->earlier, row->sketch);
    return check_memory(series, error) &&
           (!row->is_shown || answer(series, row->label, row->sketch, error));
}

void count_series_gather(struct count_series *series, uint64_t age, const struct sketch *sketch)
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

bool count_series_conclude(struct count_series *series, struct text label, struct error *error)
{
    return answer(series, label, &series->at, error);
}

void count_series_clear(struct count_series *series)
{
    for (size_t i = 0; i < series->window_count; i++)
        window_clear(&series->windows[i]);
    sketch_free(&series->earlier);
    sketch_free(&series->at);
}

void count_series_free(struct count_series *series)
{
    count_series_clear(series);
    for (size_t i = 0; i < series->window_count; i++)
        window_free(&series->windows[i]);
}
