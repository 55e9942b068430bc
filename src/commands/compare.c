#include <config.h>

#include "commands/answer.h"
#include "commands/commands.h"
#include "hll/estimate.h"
#include "hll/overlap.h"
#include "load/source.h"
#include "report/report.h"

static bool read_operand(const struct options *options, const char *name, struct sketch *sketch,
                         struct error *error)
{
    struct source_visitor visitor = {.sketch = sketch, .threads = options->threads};
    if (!source_read(&name, 1, &visitor, error))
        return false;
    return (answer_settle(options, sketch, error) &&
            report_check((struct text){0}, estimate_sketch(sketch), error)) ||
           error_file(error, name, "%s", error->message);
}

static enum status run(const struct options *options, struct error *error)
{
    struct sketch a = {0};
    struct sketch b = {0};
    bool done = read_operand(options, options->operands[0], &a, error) &&
                read_operand(options, options->operands[1], &b, error) &&
                answer_check(options, sketch_describe_union(&a, &b).origin, true, error);
    if (done) {
        const struct overlap overlap = overlap_estimate(&a, &b);
        done = report_overlap(&options->report, &overlap, error);
    }
    sketch_free(&a);
    sketch_free(&b);
    return done ? STATUS_DONE : STATUS_FAILED;
}

const struct command compare_command = {
    .name = "compare",
    .id = COMMAND_COMPARE,
    .run = run,
    .operands = "SKETCH SKETCH",
    .summary = "Estimate what two sketches share, and what each has alone.",
    .examples = "  seq 1 60000 | pfcli add old.hyll\n"
                "  seq 40001 90000 | pfcli add new.hyll\n"
                "  pfcli compare old.hyll new.hyll\n",
    .notes = "One SKETCH may be -, for standard input. When both_low is 0, the overlap may\n"
             "be nothing but noise.\n",
};
