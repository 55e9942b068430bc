#include <config.h>

#include "commands/answer.h"
#include "commands/commands.h"
#include "commands/count_each.h"
#include "hll/estimate.h"
#include "load/source.h"
#include "report/report.h"
#include "terminal/message.h"

static bool report_union(const struct options *options, const struct selection *selection,
                         bool *has_left_nothing, struct error *error)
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
    *has_left_nothing = visitor.dropped && !visitor.has_kept;
    sketch_free(&all);
    return done;
}

static enum status run(const struct options *options, struct error *error)
{
    struct selection selection;
    if (!selection_parse(&selection, &options->request, error))
        return STATUS_USAGE;
    bool has_left_nothing;
    const bool done =
        (options->each ? count_each : report_union)(options, &selection, &has_left_nothing, error);
    if (done && has_left_nothing && selection.condition_count && !options->quiet)
        message_warn("no sketch meets --where; to see the keys, use count --each without it");
    const bool is_misused = !done && selection_is_at_fault(&selection, error);
    selection_free(&selection);
    return done ? STATUS_DONE : is_misused ? STATUS_USAGE : STATUS_FAILED;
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
