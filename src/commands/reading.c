#include <config.h>

#include "commands/reading.h"

#include <inttypes.h>
#include <math.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "record/verdict.h"
#include "terminal/message.h"
#include "terminal/progress.h"

#define MOMENT 0.25
#define PROGRESS_DELAY 1.0

/* Never freed: with a million groups, that would be a quarter of the run. */
static struct groups *volatile lasting_groups;

bool reading_prepare(struct reading *reading, const struct options *options, struct error *error)
{
    lasting_groups = groups_new(options->max_memory);
    *reading = (struct reading){.options = options, .groups = lasting_groups};
    return selection_parse(&reading->selection, &options->request, error);
}

void reading_free(struct reading *reading)
{
    if (reading->ingest)
        ingest_free(reading->ingest);
    selection_free(&reading->selection);
}

bool reading_start(struct reading *reading, const atomic_bool *stop, struct error *error)
{
    const struct options *options = reading->options;
    if (options->salt_file && !salt_load(&reading->salt, options->salt_file, error))
        return false;
    const struct ingest_settings settings = {
        .names = options->operands,
        .name_count = options->operand_count,
        .selection = &reading->selection,
        .salt = options->salt_file ? &reading->salt : NULL,
        .groups = reading->groups,
        .threads = options->threads,
        .is_stored = reading->is_stored,
        .stop = stop,
    };
    reading->started = clock_seconds();
    reading->ingest = ingest_new(&settings, error);
    return reading->ingest != NULL;
}

bool reading_continue(struct reading *reading, double deadline, struct error *error)
{
    const bool succeeded =
        ingest_run(reading->ingest, fmin(deadline, clock_seconds() + MOMENT), error);
    const struct ingest_totals *totals = ingest_totals(reading->ingest);
    const double seconds = clock_seconds() - reading->started;
    if (ingest_is_finished(reading->ingest))
        progress_erase();
    else if (seconds > PROGRESS_DELAY && !reading->options->quiet)
        progress_show(totals->bytes, totals->expected_bytes, seconds);
    return succeeded;
}

static void warn(const char *message)
{
    message_print("warning: %s", message);
}

/* A follower meets the same doubts at every save. */
static void warn_once(const char *message)
{
    static struct buffer given;
    struct text rest = given.size ? buffer_text(&given) : text_of("");
    for (struct text earlier; text_split(&rest, '\0', &earlier);)
        if (strcmp((const char *)earlier.data, message) == 0)
            return;
    buffer_append(&given, (struct text){(const uint8_t *)message, strlen(message) + 1});
    warn(message);
}

static void give_warnings(struct reading *reading, bool is_final)
{
    const struct ingest_totals *totals = ingest_totals(reading->ingest);
    const struct tally *tally = &totals->tally;
    if (tally->skipped > reading->reported_skips && !reading->selection.strict) {
        struct error skips;
        verdict_describe_skipped(tally, totals->first_skipped_name, &skips);
        warn(skips.message);
        reading->reported_skips = tally->skipped;
    }
    if (is_final || tally->records >= TALLY_TELLING)
        verdict_warn(&reading->selection, tally, warn_once);
}

static bool collect(struct reading *reading, bool is_final, struct error *error)
{
    const struct ingest_totals *totals = ingest_totals(reading->ingest);
    if (!ingest_collect(reading->ingest, error) ||
        !verdict_on_run(&reading->selection, &totals->tally, totals->first_skipped_name, is_final,
                        error))
        return false;
    if (!reading->options->quiet)
        give_warnings(reading, is_final);
    return true;
}

bool reading_collect(struct reading *reading, struct error *error)
{
    return collect(reading, false, error);
}

static void tell_leftover(const struct options *options, const char *name, enum leftover leftover)
{
    static const char *const reasons[] = {
        [LEFTOVER_LIVE] = "--every stores only whole lines",
        [LEFTOVER_GROWING] = "the file is growing",
        [LEFTOVER_HAS_WRITER] = "the file is open for writing",
        [LEFTOVER_IN_DOUBT] = "the file may be open for writing; if it is finished, pipe it in",
    };
    const bool is_warning = leftover == LEFTOVER_IN_DOUBT && !options->quiet;
    if (leftover == LEFTOVER_NONE || !(is_warning || options->verbose))
        return;
    struct error line;
    error_file(&line, name, "the last line has no end and was left out: %s", reasons[leftover]);
    message_print("%s%s", is_warning ? "warning: " : "", line.message);
}

bool reading_finish(struct reading *reading, struct error *error)
{
    progress_erase();
    if (!collect(reading, true, error))
        return false;
    const struct ingest_totals *totals = ingest_totals(reading->ingest);
    const struct tally *tally = &totals->tally;
    for (size_t i = 0; i < reading->options->operand_count; i++)
        tell_leftover(reading->options, reading->options->operands[i], totals->leftovers[i]);
    if (reading->options->verbose)
        message_print("%" PRIu64 " records read, %" PRIu64 " skipped, %" PRIu64
                      " left out by --where",
                      tally->records, tally->skipped, tally->filtered);
    return true;
}

bool reading_run(struct reading *reading, struct error *error)
{
    bool succeeded = reading_start(reading, NULL, error);
    while (succeeded && !ingest_is_finished(reading->ingest))
        succeeded = reading_continue(reading, HUGE_VAL, error);
    return succeeded && reading_finish(reading, error);
}
