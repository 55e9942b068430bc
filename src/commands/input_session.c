#include <config.h>

#include "commands/input_session.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "record/field_list.h"
#include "record/verdict.h"
#include "terminal/message.h"
#include "terminal/output.h"
#include "terminal/progress.h"

/* Seconds between updates of the progress line, and before the first. */
#define PROGRESS_INTERVAL 0.25
#define PROGRESS_DELAY 1.0

enum {
    /* Exact up to 131,072 elements, and then within 0.1%. */
    COUNTING_PRECISION = 20
};

/* The groups are never freed: for a million of them, that would take a quarter of the run. This
   pointer keeps leak checkers from reporting them. */
static struct groups *volatile lasting_groups;

bool input_session_prepare(struct input_session *session, const struct options *options,
                           struct error *error)
{
    lasting_groups = groups_new(options->max_memory);
    *session = (struct input_session){.options = options, .groups = lasting_groups};
    input_list_find(&session->inputs, options->operands, options->operand_count);
    struct record_request request = options->request;
    request.name_fields = session->inputs.fields;
    request.name_field_count = session->inputs.field_count;
    return query_compile(&session->query, &request, error);
}

static void end_reading(struct input_session *session)
{
    if (session->ingest)
        ingest_free(session->ingest);
    session->ingest = NULL;
}

void input_session_free(struct input_session *session)
{
    end_reading(session);
    resume_forget(&session->resume);
    query_free(&session->query);
    input_list_free(&session->inputs);
}

bool input_session_find_tag(struct input_session *session, const struct tag **tag,
                            struct error *error)
{
    const char *salt_file = session->options->salt_file;
    if (salt_file && !salt_load(&session->salt, salt_file, error))
        return false;
    *tag = tag_of_elements(buffer_text(&session->query.element_names),
                           session->query.has_open_range, text_of(session->salt.fingerprint));
    return true;
}

/* The period that the last modifier of a key's column makes, if it makes one. */
static enum period period_made(const struct query *query, size_t column)
{
    for (size_t i = 0; i < query->step_count; i++) {
        const struct query_step *step = &query->steps[i];
        if (step->kind == STEP_MODIFY && step->target == query->key.items[column])
            return step->modifier->is_period ? (enum period)step->modifier->variant : PERIOD_NONE;
    }
    return PERIOD_NONE;
}

/* Puts the name of one item of --by in the buffer, and returns how many columns it stands for.
   Given a period, time:day is named time. A field that goes by number has no name. */
static size_t read_key_item(const struct query *query, struct text spelling, enum period period,
                            struct buffer *name)
{
    struct text modifiers = field_list_name(spelling, name);
    struct range range;
    if (field_list_range(buffer_text(name), &range)) {
        name->size = 0;
        const size_t last = range.last == RANGE_OPEN ? query->group_count - 1 : range.last;
        return query->is_numbered ? last - range.first + 1 : 1;
    }
    if (period && modifiers.size == 0)
        name->size = 0;
    for (struct text word; modifiers.size;) {
        text_split(&modifiers, ':', &word);
        if (modifiers.size || !period) {
            buffer_push(name, ':');
            buffer_append(name, text_trim(word));
        }
    }
    return 1;
}

static const struct schema *read_key_list(const struct query *query, bool marks_periods)
{
    struct schema_column columns[LIST_FIELDS_MAX];
    size_t count = 0;
    struct buffer name = {0};
    struct buffer room = {0};
    struct text list = text_of(query->request.by ? query->request.by : "");
    for (struct text spelling; list.size;) {
        field_list_split(&list, ',', &spelling);
        const enum period period = marks_periods ? period_made(query, count) : PERIOD_NONE;
        const size_t end = count + read_key_item(query, spelling, period, &name);
        assert(end <= query_key_columns(query));
        const struct schema_column column = schema_column_of(buffer_text(&name), period, &room);
        /* The copy outlasts the buffer. */
        for (const struct schema *copy = schema_make(&column, 1); count < end; count++)
            columns[count] = copy->columns[0];
    }
    buffer_free(&name);
    buffer_free(&room);
    return schema_make(columns, count);
}

const struct schema *input_session_name_keys(const struct input_session *session)
{
    return read_key_list(&session->query, true);
}

const struct schema *input_session_label_keys(const struct input_session *session)
{
    return read_key_list(&session->query, false);
}

bool input_session_start(struct input_session *session, const atomic_bool *stop,
                         struct error *error)
{
    const struct options *options = session->options;
    const struct ingest_settings settings = {
        .inputs = &session->inputs,
        .query = &session->query,
        .salt = options->salt_file ? &session->salt : NULL,
        .groups = session->groups,
        .ledger = options->resume_file ? &session->resume.ledger : NULL,
        .threads = options->threads,
        .is_stored = session->is_stored,
        .keeps_going = options->keep_going,
        .stop = stop,
    };
    session->started = clock_seconds();
    session->ingest = ingest_new(&settings, error);
    return session->ingest != NULL;
}

bool input_session_continue(struct input_session *session, double deadline, struct error *error)
{
    const bool succeeded =
        ingest_run(session->ingest, fmin(deadline, clock_seconds() + PROGRESS_INTERVAL), error);
    const struct ingest_totals *totals = ingest_totals(session->ingest);
    const double seconds = clock_seconds() - session->started;
    if (ingest_is_finished(session->ingest))
        progress_erase();
    else if (seconds > PROGRESS_DELAY && !session->options->quiet)
        progress_show(totals->bytes, totals->expected_bytes, seconds);
    return succeeded;
}

static void give_warnings(struct input_session *session, bool is_final)
{
    const struct ingest_totals *totals = ingest_totals(session->ingest);
    const struct tally *tally = &totals->tally;
    if (tally->skipped > session->reported_skips && !session->query.request.strict) {
        struct error skips;
        verdict_describe_skipped(tally, totals->first_skipped_name, &skips);
        message_warn(skips.message);
        session->reported_skips = tally->skipped;
    }
    if (!totals->is_vouched_for && (is_final || tally->records >= TALLY_TELLING))
        verdict_warn(&session->query, tally, message_warn_once);
}

static bool collect(struct input_session *session, bool is_final, struct error *error)
{
    const struct ingest_totals *totals = ingest_totals(session->ingest);
    if (!ingest_collect(session->ingest, error) ||
        (!totals->is_vouched_for && !verdict_on_run(&session->query, &totals->tally,
                                                    totals->first_skipped_name, is_final, error)))
        return false;
    if (!session->options->quiet)
        give_warnings(session, is_final);
    return true;
}

bool input_session_collect(struct input_session *session, struct error *error)
{
    return collect(session, false, error);
}

static void tell_leftover(const struct options *options, const char *name, enum leftover leftover)
{
    static const char *const reasons[] = {
        [LEFTOVER_LIVE] = "--every stores only whole lines",
        [LEFTOVER_GROWING] = "the file is growing",
        [LEFTOVER_HAS_WRITER] = "the file is open for writing",
        [LEFTOVER_IN_DOUBT] = "the file may be open for writing; if it is finished, pipe it in",
    };
    const bool is_warning =
        (leftover == LEFTOVER_IN_DOUBT || leftover == LEFTOVER_PARTS) && !options->quiet;
    if (leftover == LEFTOVER_NONE || !(is_warning || options->verbose))
        return;
    struct error line;
    if (leftover == LEFTOVER_PARTS)
        error_file(&line, name, "a message in parts lacks its last one, and was left out");
    else
        error_file(&line, name, "the last line has no end and was left out: %s", reasons[leftover]);
    message_print("%s%s", is_warning ? "warning: " : "", line.message);
}

static void report_dropped(struct input_list *inputs)
{
    for (struct listed_input *input = inputs->items; input < inputs->items + inputs->count;
         input++) {
        if (input->failure && !input->was_reported)
            message_print("%s", input->failure);
        input->was_reported = input->failure != NULL;
    }
}

bool input_session_finish(struct input_session *session, struct error *error)
{
    progress_erase();
    if (!collect(session, true, error))
        return false;
    const struct ingest_totals *totals = ingest_totals(session->ingest);
    const struct tally *tally = &totals->tally;
    for (size_t i = 0; i < session->inputs.count; i++)
        tell_leftover(session->options, session->inputs.items[i].name, totals->leftovers[i]);
    if (session->options->verbose)
        message_print("%" PRIu64 " records read, %" PRIu64 " skipped, %" PRIu64
                      " left out by --where",
                      tally->records, tally->skipped, tally->filtered);
    return true;
}

bool input_session_run(struct input_session *session, struct error *error)
{
    bool succeeded = input_session_start(session, NULL, error);
    while (succeeded && !ingest_is_finished(session->ingest))
        succeeded = input_session_continue(session, HUGE_VAL, error);
    if (session->options->keep_going)
        report_dropped(&session->inputs);
    if (succeeded && session->inputs.failed_count == session->inputs.count)
        return error_set(error, "every input failed, so there is no result");
    return succeeded && input_session_finish(session, error);
}

void input_session_rewind(struct input_session *session)
{
    end_reading(session);
    session->reported_skips = 0;
    groups_clear(session->groups);
    resume_forget(&session->resume);
}

bool input_session_count(struct input_session *session, struct error *error)
{
    const struct options *options = session->options;
    struct sketch_description description = {.precision = options->precision ? options->precision
                                                                             : COUNTING_PRECISION};
    if (!input_session_find_tag(session, &description.tag, error))
        return false;
    groups_describe(session->groups, description);
    if (!options->precision)
        groups_allow_fallback(session->groups);
    if (!input_session_run(session, error))
        return false;
    /* The report needs the room that the threads had. */
    end_reading(session);
    if (groups_fell_back(session->groups) && !options->quiet)
        message_warn("exact counts of these keys would need too much memory, so all are estimates "
                     "at precision 14; see --precision and --max-memory");
    return true;
}

bool input_session_conclude(const struct input_session *session, struct error *error)
{
    const struct input_list *inputs = &session->inputs;
    return inputs->failed_count == 0 ||
           (output_close(error) &&
            error_set(error, "%zu of %zu inputs failed; the result holds only the others",
                      inputs->failed_count, inputs->count));
}
