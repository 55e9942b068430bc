#include <config.h>

#include <pthread.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "base/slices.h"
#include "commands/answer.h"
#include "commands/commands.h"
#include "commands/count_series.h"
#include "report/report.h"
#include "terminal/message.h"

enum {
    /* Series differ in cost, so threads take small parts in turn. */
    PARTS_PER_THREAD = 32
};

struct answered_part {
    struct count_answers answers; /* until the parts before it have finished too */
    bool is_finished;
};

/* What the threads share. */
struct inquiry {
    const struct options *options;
    struct row_list *list;
    size_t part_count;

    pthread_mutex_t lock; /* for the rest */
    size_t next_part;
    struct answered_part *parts;
    size_t joined_count;
    struct count_answers answers;
    size_t first_failed; /* or part_count */
    struct error *error; /* of that part */
};

/* Joins the answers in order, while other threads still work. The lock must be held. */
static void finish_part(struct inquiry *inquiry, size_t part, struct count_answers answers)
{
    inquiry->parts[part] = (struct answered_part){answers, true};
    for (; inquiry->joined_count < inquiry->part_count; inquiry->joined_count++) {
        struct answered_part *next = &inquiry->parts[inquiry->joined_count];
        if (!next->is_finished)
            break;
        count_series_join(&inquiry->answers, &next->answers, inquiry->options->tells_new);
    }
}

/* Parts are taken in order and each is finished, so the error is the one that a single thread
 would have met first. */
static void list_parts(void *context, struct slice slice)
{
    (void)slice;
    struct inquiry *inquiry = context;
    pthread_mutex_lock(&inquiry->lock);
    while (inquiry->next_part < inquiry->first_failed) {
        const size_t part = inquiry->next_part++;
        pthread_mutex_unlock(&inquiry->lock);
        struct count_answers answers = {0};
        struct error error;
        const bool done = count_series_answer(inquiry->options, inquiry->list, part,
                                              inquiry->part_count, &answers, &error);
        pthread_mutex_lock(&inquiry->lock);
        finish_part(inquiry, part, answers);
        if (!done && part < inquiry->first_failed) {
            inquiry->first_failed = part;
            *inquiry->error = error;
        }
    }
    pthread_mutex_unlock(&inquiry->lock);
}

/* Each thread's windows hold copies of sketches. Near the memory limit one thread does it all, so
   that success does not depend on -j. */
static size_t count_threads(const struct options *options, const struct row_list *list)
{
    const uint64_t memory =
        list->series.sketch_memory + (uint64_t)list->key_count * sizeof(struct row);
    const bool has_room = memory * (options->windows.count + 1) <= options->max_memory / 4;
    return has_room ? slices_count(list->key_count, options->threads) : 1;
}

static bool list_rows(struct inquiry *inquiry)
{
    const size_t threads = count_threads(inquiry->options, inquiry->list);
    inquiry->first_failed = inquiry->part_count = threads > 1 ? threads * PARTS_PER_THREAD : 1;
    inquiry->parts = memory_zeroed(inquiry->part_count, sizeof *inquiry->parts);
    pthread_mutex_init(&inquiry->lock, NULL);
    slices_run(list_parts, inquiry, threads, threads);
    pthread_mutex_destroy(&inquiry->lock);
    free(inquiry->parts);
    return inquiry->first_failed == inquiry->part_count;
}

static bool report_answers(const struct inquiry *inquiry, struct error *error)
{
    const struct options *options = inquiry->options;
    const struct rows *rows = &inquiry->list->rows;
    const struct extra_column parts[] = {
        {"new", .estimates = inquiry->answers.new},
        {"returning", .estimates = inquiry->answers.returning},
    };
    struct table table = {
        .label_name = rows->schema ? "key" : "file",
        .rows = inquiry->answers.rows,
        .row_count = inquiry->answers.count,
        .extras = parts,
        .extra_count = options->tells_new ? COUNT_OF(parts) : 0,
        .key_columns = schema_count(rows->schema),
        .widths = options->windows.items,
        .width_count = options->windows.count,
    };
    if (options->at_spelling && rows->schema)
        table.key_columns = inquiry->list->series_columns;
    if (options->at_spelling && inquiry->list->series_columns == 0)
        table.label_name = NULL;

    struct buffer names = {0};
    for (size_t i = 0; i < schema_count(rows->schema); i++) {
        if (options->at_spelling && i + 1 == rows->period_column)
            continue;
        escape_append(&names, schema_label(rows->schema, i));
        buffer_push(&names, '\t');
    }
    table.key_names = buffer_text(&names);
    const bool reported = report_table(&options->report, &table, error);
    buffer_free(&names);
    return reported;
}

/* This pointer keeps leak checkers from reporting the list, which is never freed. */
static struct row_list *volatile lasting_list;

/* For --each and the options that imply it: a row for each file, or for each key in them. */
static bool report_each(const struct options *options, const struct selection *selection,
                        bool *has_left_nothing, struct error *error)
{
    const bool has_at = options->at_spelling != NULL;
    const bool in_series =
        has_at || options->windows.count || options->cumulative || options->tells_new;
    struct row_list *list = lasting_list = memory_zeroed(1, sizeof *list);
    list->rows = answer_rows(options, selection);
    list->rows.source.time = (struct time_question){
        .in_series = in_series,
        .looks_back = has_at || (in_series && !options->cumulative),
        .has_at = has_at,
        /* A time to the second names no period of stored sketches, so it counts as an instant. */
        .at_period = options->at.period == PERIOD_SECOND ? PERIOD_NONE : options->at.period,
    };
    struct inquiry inquiry = {options, list, .error = error};
    const bool done = row_list_make(list, options->operands, options->operand_count, error) &&
                      list_rows(&inquiry) && report_answers(&inquiry, error);
    *has_left_nothing =
        inquiry.answers.count == 0 && (list->rows.source.dropped || inquiry.answers.has_hidden);
    count_series_free(&inquiry.answers);
    return done;
}

static bool report_union(const struct options *options, const struct selection *selection,
                         bool *has_left_nothing, struct error *error)
{
    struct sketch all = {0};
    struct source_visitor visitor = answer_source(options, selection);
    visitor.sketch = &all;
    const bool done = source_read(options->operands, options->operand_count, &visitor, error) &&
                      answer_settle(options, &all, error) &&
                      report_total(&options->report, estimate_sketch(&all), error);
    *has_left_nothing = visitor.dropped && !visitor.has_kept;
    sketch_free(&all);
    return done;
}

static enum status count(const struct options *options, const struct selection *selection,
                         struct error *error)
{
    bool has_left_nothing;
    const bool done =
        (options->each ? report_each : report_union)(options, selection, &has_left_nothing, error);
    if (done && has_left_nothing && selection->condition_count && !options->quiet)
        message_warn("no sketch meets --where; to see the keys, use count --each without it");
    return done ? STATUS_DONE : STATUS_FAILED;
}

static enum status run(const struct options *options, struct error *error)
{
    return answer_run(count, options, error);
}

const struct command count_command = {
    .name = "count",
    .id = COMMAND_COUNT,
    .run = run,
    .operands = "[SKETCH...]",
    .summary = "Estimate the number of distinct elements in sketches.",
    .examples = "  pfcli count days/*.hyll\n"
                "  pfcli count --each --report=chart days/*.hyll\n"
                "  pfcli count --window 7 days/*.hyll\n"
                "  pfcli count --by month 'days/{}.hyll'\n"
                "  pfcli count --window 1,7,30 --at now-1d --report=prometheus 'days/{}.hyll'\n",
    .notes = STDIN_NOTE(
        "SKETCH") "A window's width counts the periods in the keys or file names, such as days.\n",
};
