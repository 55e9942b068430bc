#include <config.h>

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "base/escape.h"
#include "commands/commands.h"
#include "commands/destination.h"
#include "commands/reading.h"
#include "hll/estimate.h"
#include "terminal/message.h"
#include "terminal/signals.h"

enum {
    /* More than a pipe holds. */
    BACKLOG_MAX = 2 * 1024 * 1024
};

static void tell(const struct destination *destination, size_t group_count, bool has_keys,
                 struct save_summary summary)
{
    struct error line;
    if (destination_is_stdout(destination))
        error_set(&line, "standard output: written");
    else if (has_keys)
        error_file(&line, destination->name, "%zu of %zu files changed", summary.changed,
                   group_count);
    else
        error_file(&line, destination->name, "%s", summary.changed ? "changed" : "unchanged");
    if (summary.estimate.is_saturated)
        message_print("%s, saturated", line.message);
    else
        message_print("%s, estimate %" PRIu64, line.message, summary.estimate.count);
}

static bool save(const struct reading *reading, const struct destination *destination,
                 struct error *error)
{
    const bool verbose = reading->options->verbose;
    struct save_summary summary;
    if (!destination_save(destination, reading->groups, verbose ? &summary : NULL, error))
        return false;
    if (verbose)
        tell(destination, groups_count(reading->groups), reading->selection.key.count, summary);
    return true;
}

static bool add_once(struct reading *reading, struct destination *destination, struct error *error)
{
    reading->is_stored = true;
    if (!destination_is_stdout(destination)) {
        signals_outlive_readers();
        signals_abandon(destination->name);
        destination->before_commit = signals_hold;
    }
    return reading_run(reading, error) && save(reading, destination, error);
}

/* What fails to be saved stays in the groups for the next time. */
static bool save_news(struct reading *reading, const struct destination *destination,
                      struct error *error)
{
    if (groups_count(reading->groups) && !save(reading, destination, error))
        return false;
    groups_clear(reading->groups);
    return true;
}

/* Saves what was complete when an error came, unless it was read under unsuitable options. */
static void salvage(struct reading *reading, const struct destination *destination)
{
    struct error error;
    if (reading_collect(reading, &error) && !save_news(reading, destination, &error))
        message_print("%s", error.message);
}

/* Takes in what had arrived before the signal, but does not follow a writer that never pauses. */
static bool read_backlog(struct reading *reading, struct error *error)
{
    const uint64_t enough = ingest_totals(reading->ingest)->bytes + BACKLOG_MAX;
    while (!ingest_is_finished(reading->ingest) && ingest_totals(reading->ingest)->bytes < enough)
        if (!reading_continue(reading, HUGE_VAL, error))
            return false;
    return true;
}

static bool follow(struct reading *reading, const struct destination *destination,
                   const atomic_bool *stop, struct error *error)
{
    const double period = reading->options->every;
    double next_save = clock_seconds() + period;
    while (!*stop) {
        if (!reading_continue(reading, next_save, error))
            return false;
        if (ingest_is_finished(reading->ingest))
            break;
        if (clock_seconds() < next_save)
            continue;
        if (!reading_collect(reading, error))
            return false;
        if (!save_news(reading, destination, error))
            message_print("%s; the next save will try again", error->message);
        /* A slow save must leave time to read. */
        next_save = fmax(next_save + period, clock_seconds() + period / 2);
    }
    return read_backlog(reading, error);
}

static bool add_live(struct reading *reading, struct destination *destination, struct error *error)
{
    destination->is_live = true;
    const atomic_bool *stop = signals_stop();
    signals_outlive_readers();
    if (!reading_start(reading, stop, error))
        return false;
    if (follow(reading, destination, stop, error))
        return reading_finish(reading, error) && save(reading, destination, error);
    salvage(reading, destination);
    return false;
}

enum status command_add(const struct options *options, struct error *error)
{
    struct destination destination = {.name = options->destination, .format = options->format};
    struct reading reading;
    enum status status = STATUS_FAILED;
    if (!reading_prepare(&reading, options, error) ||
        !destination_accepts(&destination, reading.selection.key.count, error))
        status = STATUS_USAGE;
    else if (destination_check(&destination, error) &&
             (options->every > 0 ? add_live(&reading, &destination, error)
                                 : add_once(&reading, &destination, error)))
        status = STATUS_DONE;
    reading_free(&reading);
    return status;
}
