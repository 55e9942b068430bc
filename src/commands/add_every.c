#include <config.h>

#include "commands/add_every.h"

#include <math.h>

#include "base/clock.h"
#include "commands/add_save.h"
#include "terminal/message.h"
#include "terminal/signals.h"

enum {
    /* After a signal, at most this many more bytes are read. A pipe holds fewer. */
    BACKLOG_MAX = 2 * 1024 * 1024
};

/* What fails to be saved stays in the groups for the next time. */
static bool save_and_clear(struct input_session *session, const struct destination *destination,
                           struct error *error)
{
    if (groups_count(session->groups) && !add_save(session, destination, error))
        return false;
    groups_clear(session->groups);
    return true;
}

/* Saves what was complete when an error came, unless it was read under unsuitable options. */
static void salvage(struct input_session *session, const struct destination *destination)
{
    struct error error;
    if (input_session_collect(session, &error) && !save_and_clear(session, destination, &error))
        message_print("%s", error.message);
}

/* Takes in what had arrived before the signal, but does not follow a writer that never pauses. */
static bool read_backlog(struct input_session *session, struct error *error)
{
    const uint64_t enough = ingest_totals(session->ingest)->bytes + BACKLOG_MAX;
    while (!ingest_is_finished(session->ingest) && ingest_totals(session->ingest)->bytes < enough)
        if (!input_session_continue(session, HUGE_VAL, error))
            return false;
    return true;
}

static bool follow(struct input_session *session, const struct destination *destination,
                   const atomic_bool *stop, struct error *error)
{
    const double period = session->options->every;
    double next_save = clock_seconds() + period;
    while (!*stop) {
        if (!input_session_continue(session, next_save, error))
            return false;
        if (ingest_is_finished(session->ingest))
            break;
        if (clock_seconds() < next_save)
            continue;
        if (!input_session_collect(session, error))
            return false;
        if (!save_and_clear(session, destination, error))
            message_print("%s; the next save will try again", error->message);
        /* A slow save must leave time to read. */
        next_save = fmax(next_save + period, clock_seconds() + period / 2);
    }
    return read_backlog(session, error);
}

bool add_every(struct input_session *session, struct destination *destination, struct error *error)
{
    destination->is_live = true;
    const atomic_bool *stop = signals_stop();
    signals_outlive_readers();
    if (!input_session_start(session, stop, error))
        return false;
    if (follow(session, destination, stop, error))
        return input_session_finish(session, error) && add_save(session, destination, error);
    salvage(session, destination);
    return false;
}
