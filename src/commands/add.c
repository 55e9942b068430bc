#include <config.h>

#include "commands/add_every.h"
#include "commands/add_resume.h"
#include "commands/add_save.h"
#include "commands/commands.h"
#include "commands/destination.h"
#include "commands/help_notes.h"
#include "commands/input_session.h"
#include "terminal/signals.h"

static bool add_once(struct input_session *session, struct destination *destination,
                     struct error *error)
{
    session->is_stored = true;
    if (!destination_is_stdout(destination)) {
        signals_outlive_readers();
        signals_abandon(destination->name);
        destination->before_commit = signals_hold;
    }
    if (!session->options->resume_file)
        return input_session_run(session, error) && add_save(session, destination, error);
    return add_resume_load(session, error) && input_session_run(session, error) &&
           add_resume_revoke(session, error) && add_save(session, destination, error) &&
           add_resume_save(session, error);
}

static bool describe_groups(struct input_session *session, struct destination *destination,
                            struct error *error)
{
    struct sketch_description description;
    if (!input_session_find_origin(session, &description.origin, error) ||
        !destination_check(destination, description.origin, &description.precision, error))
        return false;
    /* A file that is moved away during the run is made anew as fine as it was. */
    destination->rule.usual_precision = description.precision;
    groups_describe(session->groups, description);
    return true;
}

static enum status run(const struct options *options, struct error *error)
{
    struct destination destination = destination_of(options);
    struct input_session session;
    enum status status = STATUS_FAILED;
    if (!input_session_prepare(&session, options, error) ||
        !destination_accepts(&destination, query_key_columns(&session.query), error))
        status = STATUS_USAGE;
    else if (describe_groups(&session, &destination, error) &&
             (options->every > 0 ? add_every(&session, &destination, error)
                                 : add_once(&session, &destination, error)))
        status = STATUS_DONE;
    input_session_free(&session);
    return status;
}

const struct command add_command = {
    .name = "add",
    .id = COMMAND_ADD,
    .run = run,
    .operands = "DEST [FILE...]",
    .summary = "Add lines or fields to a sketch, which is created if needed.",
    .examples = "  seq 1000 | pfcli add numbers.hyll\n"
                "  pfcli add --log -f ip,agent readers.hyll access.log\n"
                "  pfcli add --log --by day 'days/{}.hyll' access.log\n",
    .notes = "DEST is a file, - for standard output, or a name with {} for --by "
             "fields.\n" INPUT_NOTES,
};
