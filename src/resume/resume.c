#include <config.h>

#include "resume/resume.h"

#include <stdlib.h>

#include "files/path.h"
#include "files/slotted_name.h"
#include "record/format.h"
#include "resume/state_file.h"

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

static uint64_t hash_identity(const struct resume_settings *settings)
{
    struct buffer all = {0};
    append_word(&all, PACKAGE_VERSION);
    state_file_append_number(&all, sizeof(struct ledger_entry));
    append_request(&all, settings->request);
    append_word(&all, settings->salt->fingerprint);
    state_file_append_number(&all, settings->encoding);
    state_file_append_number(&all, settings->precision);
    state_file_append_number(&all, settings->allows_mixed);
    const uint64_t identity = fingerprint_text(settings->salt, buffer_text(&all));
    buffer_free(&all);
    return identity;
}

/* Where DEST is, however it is spelled and wherever the run was started. 0 if it is missing. */
static uint64_t hash_destination(const struct resume_settings *settings)
{
    const char *name = settings->destination;
    char *absolute = slotted_name_slots(name) ? slotted_name_absolute(name) : realpath(name, NULL);
    const uint64_t fingerprint = absolute ? fingerprint_text(settings->salt, text_of(absolute)) : 0;
    free(absolute);
    return fingerprint;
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

static bool check_apart(const struct resume_settings *settings, struct error *error)
{
    const char *name = settings->file;
    if (is_same_path(name, settings->destination))
        return error_file(error, name, "--resume needs a file of its own, and this is DEST");
    struct stat status;
    const bool exists = stat(name, &status) == 0;
    for (size_t i = 0; exists && i < settings->inputs->count; i++)
        if (is_same_file(settings->inputs->items[i].name, &status))
            return error_file(error, name,
                              "--resume needs a file of its own, and this is an input");
    return true;
}

/* Returns whether the run can go on from the state file's content. */
static bool recall(struct resume *resume, struct text content, struct error *why_not)
{
    const struct resume_settings *settings = &resume->settings;
    if (content.size == 0)
        return error_file(why_not, settings->file, "it is new or damaged");
    if (state_file_take_number(&content) != hash_identity(settings))
        return error_file(why_not, settings->file, "it is for other options or another version");
    const bool is_same_destination = state_file_take_number(&content) == hash_destination(settings);
    const unsigned precision = (unsigned)state_file_take_number(&content);
    lookup_decode(&resume->ledger.live_logs.old, &content);
    lookup_decode(&resume->holdings.left, &content);
    if (!is_same_destination || !holdings_are_intact(&resume->holdings)) {
        holdings_forget(&resume->holdings);
        return error_file(why_not, settings->destination, "not as the last run left it");
    }
    resume->precision = precision;
    ledger_decode(&resume->ledger, content);
    return true;
}

bool resume_load(struct resume *resume, const struct resume_settings *settings,
                 struct error *why_not, struct error *error)
{
    *resume = (struct resume){*settings, .ledger.salt = *settings->salt,
                              .holdings = {settings->destination, .salt = settings->salt}};
    struct buffer content = {0};
    const bool is_usable =
        check_apart(settings, error) && state_file_read(settings->file, &content, error);
    resume->goes_on = is_usable && recall(resume, buffer_text(&content), why_not);
    buffer_free(&content);
    return is_usable;
}

bool resume_save(struct resume *resume, struct error *error)
{
    const struct resume_settings *settings = &resume->settings;
    struct buffer content = {0};
    state_file_append_number(&content, hash_identity(settings));
    state_file_append_number(&content, hash_destination(settings));
    state_file_append_number(&content, resume->precision);
    live_logs_encode(&resume->ledger.live_logs, &content);
    holdings_encode(&resume->holdings, &content);
    ledger_encode(&resume->ledger, &content);
    const bool is_saved = state_file_write(settings->file, buffer_text(&content), error);
    buffer_free(&content);
    return is_saved || error_set(error, "%s; the sketches were saved", error->message);
}

void resume_forget(struct resume *resume)
{
    ledger_free(&resume->ledger);
    holdings_forget(&resume->holdings);
    resume->goes_on = false;
    resume->precision = 0;
}
