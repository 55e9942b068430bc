#include <config.h>

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "commands/commands.h"
#include "commands/destination.h"
#include "commands/input_session.h"
#include "files/slotted_name.h"
#include "terminal/message.h"
#include "terminal/signals.h"

enum {
    /* After a signal, at most this many more bytes are read. A pipe holds fewer. */
    BACKLOG_MAX = 2 * 1024 * 1024
};

/* Before any input is read, describes the groups to suit DEST, and fails if a save is bound to.
   Given the `precision` that was found for this very DEST before, it looks at no file. */
static bool prepare(struct input_session *session, struct destination *destination,
                    const struct tag *tag, unsigned precision, struct error *error)
{
    if (!precision && !destination_check(destination, tag, &precision, error))
        return false;
    /* A file that is moved away during the run is made anew as fine as it was. */
    destination->rule.usual_precision = precision;
    groups_describe(session->groups,
                    (struct sketch_description){.precision = precision, .tag = tag});
    return true;
}

static void print_summary(const struct destination *destination, struct save_summary summary)
{
    struct error line;
    if (destination_is_stdout(destination))
        error_set(&line, "standard output: written");
    else if (slotted_name_slots(destination->name))
        error_file(&line, destination->name, "%zu of %zu files changed", summary.changed,
                   summary.files);
    else
        error_file(&line, destination->name, "%s", summary.changed ? "changed" : "unchanged");
    /* The estimate is of the files that got elements, so with none it would read as a loss. */
    if (slotted_name_slots(destination->name) && summary.files == 0)
        message_print("%s", line.message);
    else if (summary.estimate.is_saturated)
        message_print("%s, saturated", line.message);
    else
        message_print("%s, estimate %" PRIu64, line.message, summary.estimate.count);
}

static bool save(const struct input_session *session, const struct destination *destination,
                 struct error *error)
{
    const bool verbose = session->options->verbose;
    struct save_summary summary;
    if (!destination_save(destination, session->groups, verbose ? &summary : NULL, error))
        return false;
    if (verbose)
        print_summary(destination, summary);
    return true;
}

/* What fails to be saved stays in the groups for the next time. */
static bool save_and_clear(struct input_session *session, const struct destination *destination,
                           struct error *error)
{
    if (groups_count(session->groups) && !save(session, destination, error))
        return false;
    groups_clear(session->groups);
    return true;
}

/* Saves what was complete when an error came, unless it was read under unsuitable options. */
static void salvage(struct input_session *session, const struct destination *destination)
{
    struct error error;
    if (input_session_collect(session, &error) && !save_and_clear(session, destination, &error))
        message_print("%s", error.message);
}

/* Takes in what had arrived before the signal, but does not follow a writer that never pauses. */
static bool read_backlog(struct input_session *session, struct error *error)
{
    const uint64_t enough = ingest_totals(session->ingest)->bytes + BACKLOG_MAX;
    while (!ingest_is_finished(session->ingest) && ingest_totals(session->ingest)->bytes < enough)
        if (!input_session_continue(session, HUGE_VAL, error))
            return false;
    return true;
}

static bool follow(struct input_session *session, const struct destination *destination,
                   const atomic_bool *stop, struct error *error)
{
    const double interval = session->options->every;
    double next_save = clock_seconds() + interval;
    while (!*stop) {
        if (!input_session_continue(session, next_save, error))
            return false;
        if (ingest_is_finished(session->ingest))
            break;
        if (clock_seconds() < next_save)
            continue;
        if (!input_session_collect(session, error))
            return false;
        if (!save_and_clear(session, destination, error))
            message_print("%s; the next save will try again", error->message);
        /* A slow save must leave time to read. */
        next_save = fmax(next_save + interval, clock_seconds() + interval / 2);
    }
    return read_backlog(session, error);
}

/* --every: returns when the inputs end, a signal asks it to stop, or reading fails. */
static bool add_every(struct input_session *session, struct destination *destination,
                      struct error *error)
{
    destination->is_live = true;
    const atomic_bool *stop = signals_stop();
    signals_outlive_readers();
    if (!input_session_start(session, stop, error))
        return false;
    if (follow(session, destination, stop, error))
        return input_session_finish(session, error) && save(session, destination, error);
    salvage(session, destination);
    return false;
}

static void tell_why_all_is_read(const struct options *options, const struct error *reason)
{
    if (options->verbose)
        message_print("%s, so everything is read", reason->message);
}

static bool read_unread(struct input_session *session, struct destination *destination,
                        const struct tag *tag, struct error *error)
{
    struct resume *resume = &session->resume;
    if (!prepare(session, destination, tag, resume->precision, error) ||
        !input_session_run(session, error))
        return false;
    live_logs_excuse(&resume->ledger.live_logs, &session->salt, &session->inputs);
    return true;
}

/* If something else has changed DEST meanwhile, it may lack what earlier runs read. By the next run
   the logs may have been rotated away, so this one reads them again. */
static bool save_or_start_over(struct input_session *session, struct destination *destination,
                               const struct tag *tag, struct error *error)
{
    struct resume *resume = &session->resume;
    if (!resume->goes_on || holdings_are_intact(&resume->holdings)) {
        const bool is_idle =
            resume->goes_on && (ingest_totals(session->ingest)->tally.records == 0 ||
                                groups_count(session->groups) == 0);
        /* The summary of --verbose needs the sketches decoded. */
        if (is_idle && !session->options->verbose)
            return true;
        if (!save(session, destination, error))
            return false;
        if (!resume->holdings.was_disturbed)
            return true;
    }
    struct error reason;
    error_file(&reason, destination->name, "it changed during the run");
    tell_why_all_is_read(session->options, &reason);
    input_session_rewind(session);
    return read_unread(session, destination, tag, error) && save(session, destination, error);
}

static void warn_of_lost_log(void *context, const char *name)
{
    const struct options *options = ((const struct input_session *)context)->options;
    struct error line;
    error_file(&line, name ? name : options->resume_file,
               "%s is gone, and its end may be unread; give its rotated copy as an input too",
               name ? "the log that the last run read here" : "a log that the last run read");
    message_warn_once(line.message);
}

/* --resume: reads what is new, or everything if DEST is not as the last run left it. */
static bool add_resume(struct input_session *session, struct destination *destination,
                       const struct tag *tag, struct error *error)
{
    const struct options *options = session->options;
    const struct resume_settings settings = {
        .file = options->resume_file,
        .destination = destination->name,
        .inputs = &session->inputs,
        .request = &session->query.request,
        .salt = &session->salt,
        .encoding = options->format,
        .precision = options->precision,
        .allows_mixed = options->allows_mixed,
    };
    struct resume *resume = &session->resume;
    struct error reason;
    if (!resume_load(resume, &settings, &reason, error))
        return false;
    if (!resume->goes_on)
        tell_why_all_is_read(options, &reason);
    destination->witness = (struct save_witness){holdings_note, &resume->holdings};
    if (!read_unread(session, destination, tag, error))
        return false;
    if (!options->quiet)
        live_logs_find_lost(&resume->ledger.live_logs, warn_of_lost_log, session);
    if (!save_or_start_over(session, destination, tag, error))
        return false;
    /* A save of no elements does not show that their precision would have suited DEST. */
    if (groups_count(session->groups))
        resume->precision = groups_description(session->groups).precision;
    return resume_save(resume, error);
}

static bool add(struct input_session *session, struct destination *destination, struct error *error)
{
    const struct tag *tag;
    if (!input_session_find_tag(session, &tag, error))
        return false;
    if (session->options->every > 0)
        return prepare(session, destination, tag, 0, error) &&
               add_every(session, destination, error);
    session->is_stored = true;
    if (!destination_is_stdout(destination)) {
        signals_outlive_readers();
        signals_abandon(destination->name);
        destination->before_commit = signals_hold;
    }
    if (session->options->resume_file)
        return add_resume(session, destination, tag, error);
    return prepare(session, destination, tag, 0, error) && input_session_run(session, error) &&
           save(session, destination, error);
}

static enum status run(const struct options *options, struct error *error)
{
    struct destination destination = destination_of(options);
    struct input_session session;
    enum status status = STATUS_FAILED;
    if (!input_session_prepare(&session, options, error) ||
        !destination_accepts(&destination, query_key_columns(&session.query), error) ||
        !destination_name_keys(&destination, input_session_name_keys(&session), error))
        status = STATUS_USAGE;
    else if (add(&session, &destination, error) && input_session_conclude(&session, error))
        status = STATUS_DONE;
    input_session_free(&session);
    return status;
}

const struct command add_command = {
    .name = "add",
    .id = COMMAND_ADD,
    .run = run,
    .operands = "DEST [FILE...]",
    .summary = "Add lines or fields to a sketch, which is created if needed.",
    .examples = "  seq 1000 | pfcli add numbers.hyll\n"
                "  pfcli add --log -f ip,agent readers.hyll access.log\n"
                "  pfcli add --log --by day 'days/{}.hyll' access.log\n",
    .notes = "DEST is a file, - for standard output, or a name with {} for --by "
             "fields.\n" INPUT_NOTES,
};
