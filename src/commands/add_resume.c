#include <config.h>

#include "commands/add_resume.h"

#include <stdlib.h>

#include "base/endian.h"
#include "files/path.h"
#include "hll/estimate.h"
#include "load/source.h"
#include "resume/fingerprint.h"
#include "resume/sketch_site.h"
#include "resume/state_file.h"

static void append_number(struct buffer *out, uint64_t number)
{
    store_le64(buffer_reserve(out, sizeof number), number);
    out->size += sizeof number;
}

static void append_word(struct buffer *out, const char *word)
{
    append_number(out, word ? strlen(word) + 1 : 0);
    buffer_append(out, text_of(word ? word : ""));
}

static void append_request(struct buffer *out, const struct record_request *request)
{
    const char *const words[] = {
        request->format->option, request->format_argument,
        request->fields,         request->by,
        request->delimiter,      request->regex,
        request->regex_field,    request->time_format,
        request->time_zone,
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        append_word(out, words[i]);
    const uint64_t numbers[] = {
        request->skipped_lines, request->has_skipped_lines, request->line_rule, request->no_header,
        request->strict,        request->condition_count,
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        append_number(out, numbers[i]);
    for (size_t i = 0; i < request->condition_count; i++)
        append_word(out, request->conditions[i]);
}

/* Sums up everything that decides what the sketches get. Returns false if there are none. */
static bool find_identity(const struct input_session *session, uint64_t *identity)
{
    const struct options *options = session->options;
    struct buffer all = {0};
    append_word(&all, PACKAGE_VERSION);
    append_number(&all, sizeof(struct ledger_entry));
    append_request(&all, &options->request);
    append_word(&all, session->salt.fingerprint);
    append_number(&all, options->format);
    append_number(&all, options->precision);
    append_number(&all, groups_description(session->groups).precision);
    const bool has_sketches = sketch_site_find(options->destination, &all);
    *identity = fingerprint_text(&session->salt, buffer_text(&all));
    buffer_free(&all);
    return has_sketches;
}

struct weighing {
    struct sketch sketch;
    uint64_t weight;
};

static bool add_weight(void *context, const struct source_item *item, struct error *error)
{
    (void)item;
    (void)error;
    struct weighing *weighing = context;
    weighing->weight += estimate_sketch(&weighing->sketch).count;
    sketch_free(&weighing->sketch);
    return true;
}

/* The sum of DEST's counts. Other writers can only raise it, so if it falls, a sketch was restored
   or made anew. */
static uint64_t weigh_destination(const struct options *options)
{
    struct weighing weighing = {.weight = 0};
    struct source_visitor visitor = {.sketch = &weighing.sketch,
                                     .visit = add_weight,
                                     .context = &weighing,
                                     .memory_limit = options->max_memory};
    struct error ignored;
    source_read(&options->destination, 1, &visitor, &ignored);
    sketch_free(&weighing.sketch);
    return weighing.weight;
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

static bool check_apart(const struct options *options, struct error *error)
{
    const char *name = options->resume_file;
    if (is_same_path(name, options->destination))
        return error_file(error, name, "--resume needs a file of its own, and this is DEST");
    struct stat status;
    const bool exists = stat(name, &status) == 0;
    for (size_t i = 0; exists && i < options->operand_count; i++)
        if (is_same_file(options->operands[i], &status))
            return error_file(error, name,
                              "--resume needs a file of its own, and this is an input");
    return true;
}

bool add_resume_load(struct input_session *session, struct error *error)
{
    const struct options *options = session->options;
    struct buffer content = {0};
    const bool is_usable =
        check_apart(options, error) && state_file_read(options->resume_file, &content, error);
    session->ledger.salt = session->salt;
    uint64_t identity = 0;
    const size_t head_size = 2 * sizeof identity;
    if (content.size >= head_size && find_identity(session, &identity) &&
        identity == load_le64(content.data) &&
        weigh_destination(options) >= load_le64(content.data + sizeof identity))
        ledger_decode(&session->ledger, text_after(buffer_text(&content), head_size));
    buffer_free(&content);
    return is_usable;
}

bool add_resume_revoke(struct input_session *session, struct error *error)
{
    uint64_t identity = 0;
    if (find_identity(session, &identity))
        return true;
    /* If DEST went away during this run, it took along what was not read. */
    if (session->ledger.old_count)
        session->ledger.new_count = 0;
    return state_file_write(session->options->resume_file, text_of(""), error);
}

bool add_resume_save(struct input_session *session, struct error *error)
{
    struct buffer content = {0};
    uint64_t identity = 0;
    const bool has_sketches = find_identity(session, &identity);
    append_number(&content, identity);
    append_number(&content, weigh_destination(session->options));
    if (has_sketches)
        ledger_encode(&session->ledger, &content);
    const bool is_saved =
        state_file_write(session->options->resume_file, buffer_text(&content), error);
    buffer_free(&content);
    return is_saved || error_set(error, "%s; the sketches were saved", error->message);
}
