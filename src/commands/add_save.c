#include <config.h>

#include "commands/add_save.h"

#include <inttypes.h>

#include "base/escape.h"
#include "files/slotted_name.h"
#include "hll/estimate.h"
#include "terminal/message.h"

bool add_save_prepare(struct input_session *session, struct destination *destination,
                      const struct tag *tag, unsigned precision, struct error *error)
{
    if (!precision && !destination_check(destination, tag, &precision, error))
        return false;
    /* A file that is moved away during the run is made anew as fine as it was. */
    destination->rule.usual_precision = precision;
    groups_describe(session->groups,
                    (struct sketch_description){.precision = precision, .tag = tag});
    return true;
}

static void print_summary(const struct destination *destination, struct save_summary summary)
{
    struct error line;
    if (destination_is_stdout(destination))
        error_set(&line, "standard output: written");
    else if (slotted_name_slots(destination->name))
        error_file(&line, destination->name, "%zu of %zu files changed", summary.changed,
                   summary.files);
    else
        error_file(&line, destination->name, "%s", summary.changed ? "changed" : "unchanged");
    /* The estimate is of the files that got elements, so with none it would read as a loss. */
    if (slotted_name_slots(destination->name) && summary.files == 0)
        message_print("%s", line.message);
    else if (summary.estimate.is_saturated)
        message_print("%s, saturated", line.message);
    else
        message_print("%s, estimate %" PRIu64, line.message, summary.estimate.count);
}

bool add_save(const struct input_session *session, const struct destination *destination,
              struct error *error)
{
    const bool verbose = session->options->verbose;
    struct save_summary summary;
    if (!destination_save(destination, session->groups, verbose ? &summary : NULL, error))
        return false;
    if (verbose)
        print_summary(destination, summary);
    return true;
}
