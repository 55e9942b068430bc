#include <config.h>

#include "commands/count_each.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "base/slices.h"
#include "commands/answer.h"
#include "commands/count_series.h"
#include "hll/schema.h"
#include "load/rows.h"
#include "report/report.h"

enum {
    /* Series differ in cost, so threads take small parts in turn. */
    PARTS_PER_THREAD = 32
};

/* The answers for one part of the rows. */
struct listing {
    const struct options *options;
    const struct rows *rows;
    struct count_series series;
    struct count_answers answers;
    bool has_hidden; /* any row, for a condition on its period */

    /* For --at. */
    bool knows_at;
    int64_t at;       /* the period's position */
    bool owes_answer; /* for the series of this label */
    struct text label;
};

static bool visit_row(void *context, const struct stored_row *row, struct error *error)
{
    struct listing *listing = context;
    if (row->starts_series)
        count_series_clear(&listing->series);
    listing->has_hidden |= !row->is_shown;
    return count_series_step(&listing->series, row, error);
}

/* A time to the second names no period of stored sketches, so it is taken as an instant is. */
static enum period period_of_at(const struct options *options)
{
    return options->at.period == PERIOD_SECOND ? PERIOD_NONE : options->at.period;
}

static bool place_at(struct listing *listing, struct error *error)
{
    const struct options *options = listing->options;
    const enum period held = listing->rows->period;
    const enum period asked = period_of_at(options);
    uint8_t name[PERIOD_NAME_MAX];
    const struct text holder = {name, when_name(&options->at, held, name)};
    if (asked && asked != held)
        return error_set(error, "--at: the rows are %ss, which make no %ss; ask for one, as in %s",
                         period_word(held), period_word(asked), escape_shown(holder).string);
    if (period_read(holder, &listing->at) != held)
        return error_set(error, "--at: rows of years go from 1900 to 2099, so none can be %s",
                         escape_shown(holder).string);
    listing->knows_at = true;
    listing->has_hidden = !options->cumulative && !rows_shows(listing->rows, listing->at);
    return true;
}

static bool conclude_series(struct listing *listing, struct error *error)
{
    const bool done =
        !listing->owes_answer || count_series_conclude(&listing->series, listing->label, error);
    listing->owes_answer = false;
    count_series_clear(&listing->series);
    return done;
}

/* Records with no time were at no period, so their row is left out. */
static bool visit_row_at(void *context, const struct stored_row *row, struct error *error)
{
    struct listing *listing = context;
    if (row->starts_series && !conclude_series(listing, error))
        return false;
    if (!row->is_dated)
        return true;
    if (!listing->knows_at && !place_at(listing, error))
        return false;
    listing->owes_answer = !listing->has_hidden;
    listing->label = row->series;
    /* A row that --cumulative passes over still shows that its series exists. */
    if (row->position <= listing->at && (row->is_shown || !listing->options->cumulative))
        count_series_gather(&listing->series, (uint64_t)(listing->at - row->position), row->sketch);
    return true;
}

struct part {
    struct count_answers answers; /* until the parts before it have finished too */
    bool is_finished;
};

/* What the threads share. */
struct inquiry {
    const struct options *options;
    struct rows rows;
    size_t part_count;

    pthread_mutex_t lock; /* for the rest */
    size_t next_part;
    struct part *parts;
    size_t joined_count;
    struct count_answers answers;
    bool has_hidden;
    size_t first_failed; /* or part_count */
    struct error *error; /* of that part */
};

static bool list_part(struct inquiry *inquiry, size_t part, struct listing *listing,
                      struct error *error)
{
    const struct options *options = inquiry->options;
    const struct rows_visitor visitor = {options->at_spelling ? visit_row_at : visit_row, listing};
    count_series_init(&listing->series, options, &listing->answers);
    const bool done = rows_visit(&inquiry->rows, part, inquiry->part_count, visitor, error) &&
                      conclude_series(listing, error);
    count_series_free(&listing->series);
    return done;
}

/* Joins the answers in order, while other threads still work. The lock must be held. */
static void finish_part(struct inquiry *inquiry, size_t part, const struct listing *listing)
{
    inquiry->has_hidden |= listing->has_hidden;
    inquiry->parts[part] = (struct part){listing->answers, true};
    for (; inquiry->joined_count < inquiry->part_count; inquiry->joined_count++) {
        struct part *next = &inquiry->parts[inquiry->joined_count];
        if (!next->is_finished)
            break;
        count_answers_take(&inquiry->answers, &next->answers, inquiry->options->tells_new);
    }
}

/* Parts are taken in order and each is finished, so the error is that of one thread alone. */
static void list_parts(void *context, struct slice slice)
{
    (void)slice;
    struct inquiry *inquiry = context;
    pthread_mutex_lock(&inquiry->lock);
    while (inquiry->next_part < inquiry->first_failed) {
        const size_t part = inquiry->next_part++;
        pthread_mutex_unlock(&inquiry->lock);
        struct listing listing = {inquiry->options, .rows = &inquiry->rows};
        struct error error;
        const bool done = list_part(inquiry, part, &listing, &error);
        pthread_mutex_lock(&inquiry->lock);
        finish_part(inquiry, part, &listing);
        if (!done && part < inquiry->first_failed) {
            inquiry->first_failed = part;
            *inquiry->error = error;
        }
    }
    pthread_mutex_unlock(&inquiry->lock);
}

/* Each thread's windows hold copies of sketches. Near the memory limit one thread does it all, so
   that success does not depend on -j. */
static size_t count_threads(const struct options *options, const struct rows *rows)
{
    const uint64_t memory = rows->sketch_memory + (uint64_t)rows->key_count * sizeof(struct row);
    const bool has_room = memory * (options->windows.count + 1) <= options->max_memory / 4;
    return has_room ? slices_count(rows->key_count, options->threads) : 1;
}

static bool list_rows(struct inquiry *inquiry)
{
    const size_t threads = count_threads(inquiry->options, &inquiry->rows);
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
    const struct rows *rows = &inquiry->rows;
    const struct extra_column parts[] = {
        {"new", .estimates = inquiry->answers.new},
        {"returning", .estimates = inquiry->answers.returning},
    };
    struct table table = {
        .label_name = rows->key_columns ? "key" : "file",
        .rows = inquiry->answers.rows,
        .row_count = inquiry->answers.count,
        .extras = parts,
        .extra_count = options->tells_new ? COUNT_OF(parts) : 0,
        .key_columns = rows->key_columns,
        .widths = options->windows.items,
        .width_count = options->windows.count,
    };
    if (options->at_spelling && rows->key_columns)
        table.key_columns = rows->series_columns;
    if (options->at_spelling && rows->series_columns == 0)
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

/* The rows are never freed, which would take a fifth of the run. This keeps leak checkers from
   reporting them. */
static volatile struct rows lasting_rows;

bool count_each(const struct options *options, const struct selection *selection,
                bool *has_left_nothing, struct error *error)
{
    const bool has_at = options->at_spelling != NULL;
    const bool in_series =
        has_at || options->windows.count || options->cumulative || options->tells_new;
    struct inquiry inquiry = {options, .rows.request = answer_request_rows(options, selection),
                              .error = error};
    inquiry.rows.request.in_series = in_series;
    inquiry.rows.request.looks_back = has_at || (in_series && !options->cumulative);
    inquiry.rows.request.has_at = has_at;
    inquiry.rows.request.at_period = period_of_at(options);
    const bool done =
        rows_arrange(&inquiry.rows, options->operands, options->operand_count, error) &&
        list_rows(&inquiry) && report_answers(&inquiry, error);
    *has_left_nothing = inquiry.answers.count == 0 && (inquiry.rows.dropped || inquiry.has_hidden);
    count_answers_free(&inquiry.answers);
    lasting_rows = inquiry.rows;
    return done;
}
