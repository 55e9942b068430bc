#include <config.h>

#include <stdlib.h>
#include <unistd.h>

#include "commands/commands.h"
#include "commands/input_session.h"
#include "hll/estimate.h"
#include "report/report.h"
#include "table/split_set.h"

static struct estimate estimate_total(const struct groups *groups)
{
    if (groups_count(groups) == 0 || groups_description(groups).precision == PRECISION_EXACT)
        return estimate_exact(split_set_count(groups));
    const struct group **list = groups_list(groups);
    const struct estimate estimate = estimate_sketch(&list[0]->sketch);
    free(list);
    return estimate;
}

static bool report(const struct input_session *session, struct error *error)
{
    struct report_settings settings = session->options->report;
    settings.tells_exactness = true;
    settings.tells_margin = !session->options->quiet && isatty(STDERR_FILENO);
    if (query_key_columns(&session->query))
        return report_groups(&settings, session->groups, input_session_label_keys(session),
                             session->options->threads, error);
    return report_total(&settings, estimate_total(session->groups), error);
}

static enum status run(const struct options *options, struct error *error)
{
    struct input_session session;
    enum status status = STATUS_USAGE;
    if (input_session_prepare(&session, options, error))
        status = input_session_count(&session, error) && report(&session, error) &&
                         input_session_conclude(&session, error)
                     ? STATUS_DONE
                     : STATUS_FAILED;
    input_session_free(&session);
    return status;
}

const struct command distinct_command = {
    .name = "distinct",
    .id = COMMAND_DISTINCT,
    .run = run,
    .operands = "[FILE...]",
    .summary = "Count distinct lines or fields, and store nothing.",
    .examples = "  pfcli distinct -f 1 access.log\n"
                "  pfcli distinct --log --by path --where 'status=2*' access.log\n"
                "  pfcli distinct --csv -f 'User ID' --by created:month export.csv\n"
                "  pfcli distinct --json -f client.ip --by ts:hour events.jsonl\n",
    .notes = INPUT_NOTES,
};
