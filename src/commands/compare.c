#include <config.h>

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "commands/answer.h"
#include "commands/commands.h"
#include "hll/estimate.h"
#include "hll/overlap.h"
#include "load/source.h"
#include "report/report.h"

static bool read_operand(const struct options *options, const char *name, struct sketch *sketch,
                         struct error *error)
{
    struct source_visitor visitor = {
        .sketch = sketch, .threads = options->threads, .memory_limit = options->max_memory};
    if (!source_read(&name, 1, &visitor, error))
        return false;
    return (answer_settle(options, sketch, error) &&
            report_check((struct text){0}, estimate_sketch(sketch), error)) ||
           error_file(error, name, "%s", error->message);
}

static bool compare_with(const struct options *options, const struct sketch *first,
                         const char *name, struct overlap *overlap, struct error *error)
{
    struct sketch other = {0};
    const bool done =
        read_operand(options, name, &other, error) &&
        answer_check(options, sketch_describe_union(first, &other).origin, true, error);
    if (done)
        *overlap = overlap_estimate(first, &other);
    sketch_free(&other);
    return done;
}

static bool compare_pair(const struct options *options, const struct sketch *first,
                         struct error *error)
{
    struct overlap overlap;
    return compare_with(options, first, options->operands[1], &overlap, error) &&
           report_overlap(&options->report, &overlap, error);
}

static bool compare_each(const struct options *options, const struct sketch *first,
                         struct error *error)
{
    const size_t count = options->operand_count - 1;
    struct row *rows = memory_zeroed(count, sizeof *rows);
    struct buffer *labels = memory_zeroed(count, sizeof *labels);
    uint64_t *lows = memory_zeroed(count, sizeof *lows);
    uint64_t *highs = memory_zeroed(count, sizeof *highs);
    double *shares = memory_zeroed(count, sizeof *shares);

    bool done = true;
    for (size_t i = 0; i < count && done; i++) {
        const char *name = options->operands[i + 1];
        struct overlap overlap = {0};
        escape_append(&labels[i], text_of(name));
        done = compare_with(options, first, name, &overlap, error) &&
               report_check(buffer_text(&labels[i]), overlap.either, error);
        rows[i] = (struct row){buffer_text(&labels[i]), overlap.both};
        lows[i] = overlap.both.low;
        highs[i] = overlap.both.high;
        if (overlap.a.count)
            shares[i] = (double)overlap.both.count / (double)overlap.a.count;
    }
    const struct extra_column extras[] = {
        {"both_low", .values = lows},
        {"both_high", .values = highs},
        {"share", .shares = shares},
    };
    const struct table table = {
        .label_name = "file",
        .rows = rows,
        .row_count = count,
        .extras = extras,
        .extra_count = COUNT_OF(extras),
    };
    done = done && report_table(&options->report, &table, error);

    for (size_t i = 0; i < count; i++)
        buffer_free(&labels[i]);
    free(rows);
    free(labels);
    free(lows);
    free(highs);
    free(shares);
    return done;
}

static enum status run(const struct options *options, struct error *error)
{
    struct sketch first = {0};
    const bool done = read_operand(options, options->operands[0], &first, error) &&
                      (options->each ? compare_each : compare_pair)(options, &first, error);
    sketch_free(&first);
    return done ? STATUS_DONE : STATUS_FAILED;
}

const struct command compare_command = {
    .name = "compare",
    .id = COMMAND_COMPARE,
    .run = run,
    .operands = "FIRST SKETCH...",
    .summary = "Estimate what two sketches share, and what each has alone.",
    .examples = "  seq 1 60000 | pfcli add old.hyll\n"
                "  seq 40001 90000 | pfcli add new.hyll\n"
                "  pfcli compare old.hyll new.hyll\n"
                "  seq 55001 99000 | pfcli add newer.hyll\n"
                "  pfcli compare --each old.hyll new.hyll newer.hyll\n",
    .notes = "More than one SKETCH needs --each, which prints for each: both, both_low,\n"
             "both_high, and both as a share of FIRST. One name may be -, for standard\n"
             "input. When both_low is 0, the overlap may be nothing but noise.\n",
};
