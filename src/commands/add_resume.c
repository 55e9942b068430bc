#include <config.h>

#include "commands/add_resume.h"

#include <stdlib.h>

#include "commands/add_save.h"
#include "files/path.h"
#include "files/slotted_name.h"
#include "resume/holdings.h"
#include "resume/state_file.h"
#include "terminal/message.h"

struct resumption {
    struct input_session *session;
    struct destination *destination;
    const struct tag *tag;
    struct holdings holdings;
    bool goes_on;       /* from the last run, so DEST must stay as that left it */
    unsigned precision; /* that suits DEST while it is so, or 0 if that is not known */
};

static void append_word(struct buffer *out, const char *word)
{
    state_file_append_number(out, word ? strlen(word) + 1 : 0);
    buffer_append(out, text_of(word ? word : ""));
}

static void append_request(struct buffer *out, const struct record_request *request)
{
    const char *const words[] = {
        request->format->option, request->format_argument,
        request->fields,         request->by,
        request->delimiter,      request->regex,
        request->regex_field,    request->time_format,
        request->time_zone,      request->nulls,
    };
    append_word(out, request->envelope ? request->envelope->option : NULL);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        append_word(out, words[i]);
    const uint64_t numbers[] = {
        request->skipped_lines,    request->has_skipped_lines,
        request->line_rule,        request->no_header,
        request->strict,           request->condition_count,
        request->name_field_count,
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        state_file_append_number(out, numbers[i]);
    for (size_t i = 0; i < request->condition_count; i++)
        append_word(out, request->conditions[i]);
    for (size_t i = 0; i < request->name_field_count; i++)
        append_word(out, request->name_fields[i]);
}

/* Sums up the options that decide what the sketches get. */
static uint64_t find_identity(const struct input_session *session)
{
    const struct options *options = session->options;
    struct buffer all = {0};
    append_word(&all, PACKAGE_VERSION);
    state_file_append_number(&all, sizeof(struct ledger_entry));
    append_request(&all, &session->query.request);
    append_word(&all, session->salt.fingerprint);
    state_file_append_number(&all, options->format);
    state_file_append_number(&all, options->precision);
    state_file_append_number(&all, options->allows_mixed);
    const uint64_t identity = fingerprint_text(&session->salt, buffer_text(&all));
    buffer_free(&all);
    return identity;
}

/* Where DEST is, however it is spelled and wherever the run was started. 0 if it is missing. */
static uint64_t find_site(const struct input_session *session)
{
    const char *name = session->options->destination;
    char *absolute = slotted_name_slots(name) ? slotted_name_absolute(name) : realpath(name, NULL);
    const uint64_t site = absolute ? fingerprint_text(&session->salt, text_of(absolute)) : 0;
    free(absolute);
    return site;
}

static bool is_same_file(const char *name, const struct stat *file)
{
    struct stat status;
    return stat(name, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

/* Neither file need exist yet. */
static bool is_same_path(const char *a, const char *b)
{
    char *paths[] = {path_resolve(a), path_resolve(b)};
    bool is_same = paths[0] && paths[1] && strcmp(path_base(paths[0]), path_base(paths[1])) == 0;
    if (is_same) {
        char *folders[] = {path_folder(paths[0]), path_folder(paths[1])};
        struct stat status;
        is_same = stat(folders[0], &status) == 0 && is_same_file(folders[1], &status);
        free(folders[0]);
        free(folders[1]);
    }
    free(paths[0]);
    free(paths[1]);
    return is_same;
}

static bool check_apart(const struct input_session *session, struct error *error)
{
    const struct options *options = session->options;
    const char *name = options->resume_file;
    if (is_same_path(name, options->destination))
        return error_file(error, name, "--resume needs a file of its own, and this is DEST");
    struct stat status;
    const bool exists = stat(name, &status) == 0;
    for (size_t i = 0; exists && i < session->inputs.count; i++)
        if (is_same_file(session->inputs.items[i].name, &status))
            return error_file(error, name,
                              "--resume needs a file of its own, and this is an input");
    return true;
}

static void tell_why(const struct options *options, const char *name, const char *reason)
{
    struct error line;
    error_file(&line, name, "%s, so everything is read", reason);
    if (options->verbose)
        message_print("%s", line.message);
}

static void recall(struct resumption *run, struct text content)
{
    struct input_session *session = run->session;
    const struct options *options = session->options;
    if (content.size == 0) {
        tell_why(options, options->resume_file, "it is new or damaged");
        return;
    }
    if (state_file_take_number(&content) != find_identity(session)) {
        tell_why(options, options->resume_file, "it is for other options or another version");
        return;
    }
    const bool is_same_site = state_file_take_number(&content) == find_site(session);
    const unsigned precision = (unsigned)state_file_take_number(&content);
    pairs_decode(&session->ledger.live_logs.old, &content);
    pairs_decode(&run->holdings.left, &content);
    run->goes_on = is_same_site && holdings_are_intact(&run->holdings);
    if (run->goes_on) {
        run->precision = precision;
        ledger_decode(&session->ledger, content);
    } else {
        tell_why(options, options->destination, "not as the last run left it");
        holdings_forget(&run->holdings);
    }
}

static bool load(struct resumption *run, struct error *error)
{
    const struct options *options = run->session->options;
    struct buffer content = {0};
    const bool is_usable =
        check_apart(run->session, error) && state_file_read(options->resume_file, &content, error);
    if (is_usable)
        recall(run, buffer_text(&content));
    buffer_free(&content);
    return is_usable;
}

static bool read_inputs(struct resumption *run, struct error *error)
{
    struct input_session *session = run->session;
    if (!add_save_prepare(session, run->destination, run->tag, run->precision, error) ||
        !input_session_run(session, error))
        return false;
    for (size_t i = 0; i < session->inputs.count; i++)
        if (session->inputs.items[i].failure)
            live_logs_excuse(&session->ledger.live_logs, &session->salt,
                             session->inputs.items[i].name);
    return true;
}

/* By the next run the logs may have been rotated away, so this one makes up for the loss. */
static bool start_over(struct resumption *run, struct error *error)
{
    struct input_session *session = run->session;
    tell_why(session->options, session->options->destination, "it changed during the run");
    ingest_free(session->ingest);
    session->ingest = NULL;
    session->reported_skips = 0;
    groups_clear(session->groups);
    ledger_free(&session->ledger);
    holdings_forget(&run->holdings);
    run->goes_on = false;
    run->precision = 0;
    return read_inputs(run, error) && add_save(session, run->destination, error);
}

static bool save(struct resumption *run, struct error *error)
{
    const struct input_session *session = run->session;
    if (run->goes_on && !holdings_are_intact(&run->holdings))
        return start_over(run, error);
    const bool is_idle = run->goes_on && (ingest_totals(session->ingest)->tally.records == 0 ||
                                          groups_count(session->groups) == 0);
    /* The summary of --verbose needs the sketches decoded. */
    if (is_idle && !session->options->verbose)
        return true;
    return add_save(session, run->destination, error) &&
           (!run->holdings.was_disturbed || start_over(run, error));
}

static void note_saved(void *holdings, const char *name, struct text before, struct text after)
{
    holdings_note(holdings, name, before, after);
}

static void warn_of_lost_log(void *context, const char *name)
{
    const struct options *options = ((const struct input_session *)context)->options;
    struct error line;
    error_file(&line, name ? name : options->resume_file,
               "%s is gone, and its end may be unread; give its rotated copy as an input too",
               name ? "the log that the last run read here" : "a log that the last run read");
    message_warn_once(line.message);
}

/* To be called once the sketches are durable. Until then the old state stays true, since it speaks
   only of sketches with the old content. */
static bool remember(struct resumption *run, struct error *error)
{
    struct input_session *session = run->session;
    /* A save of no elements does not show that their precision would have suited DEST. */
    if (groups_count(session->groups))
        run->precision = groups_description(session->groups).precision;
    struct buffer content = {0};
    state_file_append_number(&content, find_identity(session));
    state_file_append_number(&content, find_site(session));
    state_file_append_number(&content, run->precision);
    live_logs_encode(&session->ledger.live_logs, &content);
    holdings_encode(&run->holdings, &content);
    ledger_encode(&session->ledger, &content);
    const bool is_saved =
        state_file_write(session->options->resume_file, buffer_text(&content), error);
    buffer_free(&content);
    return is_saved || error_set(error, "%s; the sketches were saved", error->message);
}

bool add_resume(struct input_session *session, struct destination *destination,
                const struct tag *tag, struct error *error)
{
    struct resumption run = {session, destination, tag,
                             .holdings = {destination->name, .salt = &session->salt}};
    session->ledger.salt = session->salt;
    destination->witness = (struct save_witness){note_saved, &run.holdings};
    bool is_done = load(&run, error) && read_inputs(&run, error);
    if (is_done && !session->options->quiet)
        live_logs_find_lost(&session->ledger.live_logs, warn_of_lost_log, session);
    is_done = is_done && save(&run, error) && remember(&run, error);
    destination->witness = (struct save_witness){0};
    holdings_forget(&run.holdings);
    return is_done;
}
