#include <config.h>

#include "commands/count_each.h"

#include "base/escape.h"
#include "commands/answer.h"
#include "commands/count_series.h"
#include "hll/schema.h"
#include "load/rows.h"
#include "report/report.h"

struct listing {
    const struct options *options;
    struct rows rows;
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
    const enum period held = listing->rows.period;
    const enum period asked = period_of_at(options);
    uint8_t name[BUCKET_NAME_MAX];
    const struct text holder = {name, when_name(&options->at, held, name)};
    if (asked && asked != held)
        return error_set(error, "--at: the rows are %ss, which make no %ss; ask for one, as in %s",
                         calendar_period_word(held), calendar_period_word(asked),
                         escape_shown(holder).string);
    if (calendar_read_bucket(holder, &listing->at) != held)
        return error_set(error, "--at: rows of years go from 1900 to 2099, so none can be %s",
                         escape_shown(holder).string);
    listing->knows_at = true;
    listing->has_hidden = !options->cumulative && !rows_shows(&listing->rows, listing->at);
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

static bool report_answers(const struct listing *listing, struct error *error)
{
    const struct options *options = listing->options;
    const struct rows *rows = &listing->rows;
    const struct extra_column parts[] = {
        {"new", .estimates = listing->answers.new},
        {"returning", .estimates = listing->answers.returning},
    };
    struct table table = {
        .label_name = rows->key_columns ? "key" : "file",
        .rows = listing->answers.rows,
        .row_count = listing->answers.count,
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

bool count_each(const struct options *options, const struct selection *selection,
                bool *has_left_nothing, struct error *error)
{
    const bool has_at = options->at_spelling != NULL;
    const bool in_series =
        has_at || options->windows.count || options->cumulative || options->tells_new;
    struct listing listing = {options, .rows.request = answer_request_rows(options, selection)};
    listing.rows.request.in_series = in_series;
    listing.rows.request.looks_back = has_at || (in_series && !options->cumulative);
    listing.rows.request.has_at = has_at;
    listing.rows.request.at_period = period_of_at(options);
    count_series_init(&listing.series, options, &listing.answers);
    const bool done = rows_walk(&listing.rows, options->operands, options->operand_count,
                                has_at ? visit_row_at : visit_row, &listing, error) &&
                      conclude_series(&listing, error) && report_answers(&listing, error);
    *has_left_nothing = listing.answers.count == 0 && (listing.rows.dropped || listing.has_hidden);
    count_series_clear(&listing.series);
    count_answers_free(&listing.answers);
    rows_free(&listing.rows);
    return done;
}
