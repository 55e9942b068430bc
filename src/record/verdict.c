#include <config.h>

#include "record/verdict.h"

#include <inttypes.h>

bool verdict_on_input(const struct tally *tally, struct error *error)
{
    return tally->malformed < TALLY_TELLING || tally->malformed <= tally->records / 2 ||
           error_set(error,
                     "%" PRIu64 " of %" PRIu64 " records are malformed, first on line %" PRIu64
                     ": %s",
                     tally->malformed, tally->records, tally->first_malformed.line,
                     tally->first_malformed.cause);
}

static bool describe_skipped(const struct tally *total, const char *name, const char *advice,
                             struct error *message)
{
    return error_file(message, name,
                      "line %" PRIu64 ": %s (%" PRIu64 " of %" PRIu64 " records skipped%s)",
                      total->first_skipped.line, total->first_skipped.cause, total->skipped,
                      total->records, advice);
}

void verdict_describe_skipped(const struct tally *total, const char *first_skipped_name,
                              struct error *message)
{
    describe_skipped(total, first_skipped_name, "", message);
}

bool verdict_on_run(const struct selection *selection, const struct tally *total,
                    const char *first_skipped_name, bool is_final, struct error *error)
{
    (void)selection;
    if (total->skipped < (is_final ? 1 : TALLY_TELLING) ||
        total->skipped + total->filtered < total->records)
        return true;
    return describe_skipped(total, first_skipped_name, "; check -f and the format's options",
                            error);
}

void verdict_warn(const struct selection *selection, const struct tally *total,
                  void (*warn)(const char *message))
{
    (void)selection;
    if (total->records && total->filtered == total->records)
        warn("--where left out every record");
}
