#include <config.h>

#include "commands/answer.h"
#include "commands/commands.h"
#include "commands/count_each.h"
#include "commands/help_notes.h"
#include "hll/estimate.h"
#include "load/source.h"
#include "report/report.h"

static bool report_union(const struct options *options, const struct selection *selection,
                         struct error *error)
{
    struct sketch all = {0};
    struct source_visitor visitor = {
        .sketch = &all,
        .selection = selection,
        .threads = options->threads,
        .memory_limit = options->max_memory,
        .ignore_missing = options->ignore_missing,
    };
    const bool done = source_read(options->operands, options->operand_count, &visitor, error) &&
                      answer_settle(options, &all, error) &&
                      report_total(&options->report, estimate_sketch(&all), error);
    sketch_free(&all);
    return done;
}

static enum status run(const struct options *options, struct error *error)
{
    struct selection selection;
    if (!selection_parse(&selection, &options->request, error))
        return STATUS_USAGE;
    const bool done = (options->each ? count_each : report_union)(options, &selection, error);
    selection_free(&selection);
    return done ? STATUS_DONE : STATUS_FAILED;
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
                "  pfcli count --by month 'days/{}.hyll'\n",
    .notes = STDIN_NOTE("SKETCH") "For files or keys named after hours, days, weeks or months, "
                                  "N counts those.\n",
};
