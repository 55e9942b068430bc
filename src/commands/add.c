#include <config.h>

#include "commands/add_every.h"
#include "commands/add_resume.h"
#include "commands/add_save.h"
#include "commands/commands.h"
#include "commands/destination.h"
#include "commands/help_notes.h"
#include "commands/input_session.h"
#include "terminal/signals.h"

static bool add(struct input_session *session, struct destination *destination, struct error *error)
{
    const struct tag *tag;
    if (!input_session_find_tag(session, &tag, error))
        return false;
    if (session->options->every > 0)
        return add_save_prepare(session, destination, tag, 0, error) &&
               add_every(session, destination, error);
    session->is_stored = true;
    if (!destination_is_stdout(destination)) {
        signals_outlive_readers();
        signals_abandon(destination->name);
        destination->before_commit = signals_hold;
    }
    if (session->options->resume_file)
        return add_resume(session, destination, tag, error);
    return add_save_prepare(session, destination, tag, 0, error) &&
           input_session_run(session, error) && add_save(session, destination, error);
}

static enum status run(const struct options *options, struct error *error)
{
    struct destination destination = destination_of(options);
    struct input_session session;
    enum status status = STATUS_FAILED;
    if (!input_session_prepare(&session, options, error) ||
        !destination_accepts(&destination, query_key_columns(&session.query), error) ||
        !destination_name_keys(&destination, input_session_name_keys(&session), error))
        status = STATUS_USAGE;
    else if (add(&session, &destination, error) && input_session_conclude(&session, error))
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
