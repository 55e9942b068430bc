#include <config.h>

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "commands/answer.h"
#include "commands/commands.h"
#include "commands/destination.h"
#include "commands/help_notes.h"
#include "files/identity.h"
#include "files/key_names.h"
#include "load/key_column_rule.h"
#include "load/source.h"
#include "terminal/signals.h"

struct merger {
    const struct options *options;
    struct selection selection;
    struct destination destination;
    size_t slots; /* the {} in its name */
    struct key_rule rule;
    struct sketch unkeyed; /* the union of the sketches with no key, or for one file of all */
    struct sketch keyed;   /* the one just read */
    struct groups *groups;

    /* With --replace and {}: the sources whose keys lead back to themselves, and the others. */
    struct identity_set staying;
    struct identity_set moving;
};

/* Once --by has settled the keys' columns, this changes nothing but the groups. */
static bool file_by_key(void *context, const struct source_item *item, struct error *error)
{
    struct merger *merger = context;
    struct destination *destination = &merger->destination;
    const bool is_blank = source_item_is_blank(item);
    const bool was_settled = merger->rule.settled;
    if (!is_blank && item->key_columns < merger->slots)
        return error_file(error, item->name, "a sketch has %zu key column%s, but DEST has %zu {}",
                          item->key_columns, item->key_columns == 1 ? "" : "s", merger->slots);
    if (!key_rule_check(&merger->rule, item, error))
        return error_set(error, "%s; -o FILE unites sketches of any keys", error->message);
    if (item->key_columns == 0)
        return true;
    answer_fold(merger->options, item->sketch);
    const bool filed =
        is_blank || ((was_settled || destination_accepts(destination, item->key_columns, error)) &&
                     groups_merge(merger->groups, item->key, item->sketch, error));
    sketch_free(item->sketch);
    return filed;
}

/* PFMERGE takes its destination first, and those who know it will try the same here. */
static bool explain_first_operand(const struct options *options, struct error *error)
{
    if (!template_slots(options->operands[0]) && access(options->operands[0], F_OK) != 0 &&
        errno == ENOENT)
        error_set(error, "%s; operands are only read, so name a destination with -o",
                  error->message);
    return false;
}

static bool has_template(const struct options *options, const char *template)
{
    char *own = template_absolute(template);
    bool is_found = false;
    for (size_t i = 0; own && !is_found && i < options->operand_count; i++) {
        const char *operand = options->operands[i];
        char *other = template_slots(operand) ? template_absolute(operand) : NULL;
        is_found = other && strcmp(other, own) == 0;
        free(other);
    }
    free(own);
    return is_found;
}

static bool refuse_regrouping(const char *name, struct error *error)
{
    return error_file(error, name,
                      "--replace cannot filter or regroup a DEST that is among the sources; write "
                      "a new file, and rename it");
}

/* DEST is read under its lock, so as a source it is left to the save: an element that another
   writer adds meanwhile would otherwise be lost to --replace. */
static bool leave_out_file(struct merger *merger, struct source_list *sources, struct error *error)
{
    struct destination *destination = &merger->destination;
    const struct identity own = identity_of(destination->name);
    size_t count = 0;
    bool changes_keys = false;
    for (size_t i = 0; i < sources->count; i++) {
        const struct source_file file = sources->files[i];
        const struct identity other = identity_of(file.name);
        const bool is_own = identity_is_same(&own, &other);
        destination->rule.is_own_source |= is_own;
        changes_keys |= is_own && file.key_columns && merger->options->request.by;
        /* What DEST was when it was opened may hold more than it does now. */
        if (!is_own || !identity_is_same_version(&own, &other))
            sources->files[count++] = file;
    }
    sources->count = count;
    return !destination->rule.is_own_source ||
           (!changes_keys && selection_is_plain(&merger->selection)) ||
           refuse_regrouping(destination->name, error);
}

/* The files of a name with {} stay among the sources, since their keys say which to save. */
static bool note_sources(struct merger *merger, const struct source_list *sources,
                         struct error *error)
{
    struct destination *destination = &merger->destination;
    const bool is_plain = selection_is_plain(&merger->selection);
    destination->rule.is_own_source = has_template(merger->options, destination->name);
    if (destination->rule.is_own_source)
        return is_plain || refuse_regrouping(destination->name, error);

    for (size_t i = 0; i < sources->count; i++) {
        const struct source_file *file = &sources->files[i];
        const struct identity identity = identity_of(file->name);
        bool stays = false;
        if (is_plain && file->key_columns == merger->slots) {
            char *name = template_expand(destination->name, file->key);
            const struct identity target = identity_of(name);
            stays = identity_is_same(&identity, &target);
            free(name);
        }
        identity_set_add(stays ? &merger->staying : &merger->moving, &identity);
    }
    return true;
}

static bool find_own_sources(struct merger *merger, struct source_list *sources,
                             struct error *error)
{
    if (!merger->destination.rule.replaces || destination_is_stdout(&merger->destination))
        return true;
    return merger->slots ? note_sources(merger, sources, error)
                         : leave_out_file(merger, sources, error);
}

/* Once the keys are known, so are the files that a name with {} stands for. A save keeps the
   content of all of them or of none. */
static bool check_own_files(struct merger *merger, struct error *error)
{
    struct destination *destination = &merger->destination;
    if (merger->staying.count == 0 && merger->moving.count == 0)
        return true;
    const struct group **groups = groups_sorted(merger->groups);
    bool is_allowed = true;
    bool forgets_some = false;
    for (size_t i = 0; is_allowed && i < groups_count(merger->groups); i++) {
        char *name = template_expand(destination->name, group_key(groups[i]));
        const struct identity target = identity_of(name);
        if (identity_set_has(&merger->staying, &target))
            destination->rule.is_own_source = true;
        else if (identity_set_has(&merger->moving, &target))
            is_allowed = refuse_regrouping(name, error);
        else
            forgets_some |= target.version.is_known;
        free(name);
    }
    free(groups);
    if (is_allowed && forgets_some && destination->rule.is_own_source)
        return error_file(error, destination->name,
                          "--replace needs all of its files among the sources, or none; write new "
                          "files, and rename them");
    return is_allowed;
}

static bool check_unions(const struct merger *merger, const struct options *options,
                         struct error *error)
{
    const struct group **groups = groups_sorted(merger->groups);
    bool valid = true;
    for (size_t i = 0; valid && i < groups_count(merger->groups); i++)
        valid = answer_check_sketch(options, &groups[i]->sketch, error);
    free(groups);
    return valid;
}

static bool read_sources(struct merger *merger, struct source_list *sources, struct error *error)
{
    const struct options *options = merger->options;
    const bool to_stdout = destination_is_stdout(&merger->destination);
    const bool needs_keys = merger->slots || options->request.by;
    struct source_visitor visitor = {
        .sketch = &merger->unkeyed,
        .visits_at_once = merger->rule.settled,
        .selection = &merger->selection,
        .threads = options->threads,
        .memory_limit = options->max_memory,
        .ignore_missing = options->ignore_missing,
    };
    if (to_stdout || needs_keys) {
        visitor.keyed_sketch = &merger->keyed;
        visitor.visit = file_by_key;
        visitor.context = merger;
    }
    unsigned precision;
    if (!source_find(options->operands, options->operand_count, &visitor, sources, error))
        return false;
    const size_t listed = sources->count;
    if (!find_own_sources(merger, sources, error) ||
        !destination_check(&merger->destination, NULL, &precision, error))
        return false;
    if (!source_read_files(sources->files, sources->count, &visitor, error))
        return to_stdout && !visitor.found && !options->ignore_missing &&
               explain_first_operand(options, error);
    if (options->replace && !visitor.has_kept && visitor.dropped)
        return error_set(error, "no sketch is selected, so --replace would empty DEST");
    if (options->replace && !visitor.found && sources->count == listed)
        return error_set(error, "none of the sources exists, so --replace would empty DEST");
    answer_fold(options, &merger->unkeyed);
    return needs_keys || merger->rule.columns ||
           groups_merge(merger->groups, (struct text){0}, &merger->unkeyed, error);
}

static enum status merge(struct merger *merger, struct error *error)
{
    const struct options *options = merger->options;
    const size_t columns = merger->selection.key_columns;
    merger->rule = (struct key_rule){columns > 0, columns};
    merger->destination.before_commit = signals_hold;
    if (destination_is_stdout(&merger->destination) && isatty(STDOUT_FILENO)) {
        error_set(error, "standard output is a terminal; name a destination with -o");
        return STATUS_USAGE;
    }
    if (options->request.by && !columns && !destination_is_stdout(&merger->destination)) {
        error_set(error, "--by: give the range an end, since DEST must suit the keys");
        return STATUS_USAGE;
    }
    if (!destination_accepts(&merger->destination, columns ? columns : merger->slots, error))
        return STATUS_USAGE;

    merger->groups = groups_new(options->max_memory);
    struct source_list sources = {0};
    const bool done = read_sources(merger, &sources, error) &&
                      check_unions(merger, options, error) && check_own_files(merger, error) &&
                      destination_save(&merger->destination, merger->groups, NULL, error);
    source_list_free(&sources);
    identity_set_free(&merger->staying);
    identity_set_free(&merger->moving);
    groups_free(merger->groups);
    sketch_free(&merger->unkeyed);
    sketch_free(&merger->keyed);
    return done ? STATUS_DONE : STATUS_FAILED;
}

static enum status run(const struct options *options, struct error *error)
{
    struct merger merger = {
        .options = options,
        .destination = destination_of(options),
        .slots = template_slots(options->destination),
    };
    if (!selection_parse(&merger.selection, &options->request, error))
        return STATUS_USAGE;
    const enum status status = merge(&merger, error);
    selection_free(&merger.selection);
    return status;
}

const struct command merge_command = {
    .name = "merge",
    .id = COMMAND_MERGE,
    .run = run,
    .operands = "[SKETCH...]",
    .summary = "Write the union of sketches.",
    .examples = "  pfcli merge -o all.hyll days/*.hyll\n"
                "  pfcli merge --format redis all.hyll > all.redis\n"
                "  pfcli merge --by month -o 'months/{}.hyll' 'days/{}.hyll'\n",
    .notes = STDIN_NOTE("SKETCH") "DEST is a file, which keeps keys only with --by, or a name with "
                                  "{} for keys.\n",
};
