#include <config.h>

#include "commands/commands.h"
#include "commands/trend.h"
#include "hll/estimate.h"
#include "load/source.h"
#include "report/report.h"

static bool report_union(const struct options *options, struct error *error)
{
    struct sketch all = {0};
    struct source_visitor visitor = {
        .sketch = &all,
        .threads = options->threads,
        .ignore_missing = options->ignore_missing,
    };
    const bool done = source_read(options->operands, options->operand_count, &visitor, error) &&
                      report_total(options->report, estimate_sketch(&all), error);
    sketch_free(&all);
    return done;
}

enum status command_count(const struct options *options, struct error *error)
{
    const bool done = options->each ? trend_report(options, error) : report_union(options, error);
    return done ? STATUS_DONE : STATUS_FAILED;
}
