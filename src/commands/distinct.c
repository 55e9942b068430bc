#include <config.h>

#include <stdlib.h>

#include "commands/commands.h"
#include "commands/reading.h"
#include "hll/estimate.h"
#include "report/report.h"

static bool report(const struct reading *reading, struct error *error)
{
    const enum report_style style = reading->options->report;
    if (reading->selection.key.count)
        return report_groups(style, reading->groups, error);
    const struct group **groups = groups_sorted(reading->groups);
    const struct estimate estimate =
        groups_count(reading->groups) ? estimate_sketch(&groups[0]->sketch) : estimate_exact(0);
    free(groups);
    return report_total(style, estimate, error);
}

enum status command_distinct(const struct options *options, struct error *error)
{
    struct reading reading;
    enum status status = STATUS_USAGE;
    if (reading_prepare(&reading, options, error))
        status =
            reading_run(&reading, error) && report(&reading, error) ? STATUS_DONE : STATUS_FAILED;
    reading_free(&reading);
    return status;
}
