#include <config.h>

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "commands/answer.h"
#include "commands/commands.h"
#include "commands/destination.h"
#include "commands/help_notes.h"
#include "files/key_names.h"
#include "load/key_column_rule.h"
#include "load/source.h"
#include "terminal/signals.h"

struct merger {
    const struct options *options;
    struct destination destination;
    struct key_rule rule;
    struct sketch unkeyed; /* the union of the sketches with no key, or for one file of all */
    struct sketch keyed;   /* the one just read */
    struct groups *groups;
};

static bool file_by_key(void *context, const struct source_item *item, struct error *error)
{
    struct merger *merger = context;
    struct destination *destination = &merger->destination;
    if (!key_rule_check(&merger->rule, item, &merger->unkeyed, error)) {
        if (destination_is_stdout(destination))
            return error_set(error, "%s; -o FILE unites sketches of any keys", error->message);
        return error_file(error, item->name, "a sketch has %zu key column%s, but DEST has %zu {}",
                          item->key_columns, item->key_columns == 1 ? "" : "s",
                          merger->rule.columns);
    }
    if (item->key_columns == 0)
        return true;
    answer_fold(merger->options, &merger->keyed);
    const bool filed = destination_accepts(destination, item->key_columns, error) &&
                       groups_merge(merger->groups, item->key, &merger->keyed, error);
    sketch_free(&merger->keyed);
    return filed;
}

/* PFMERGE takes its destination first, and those who know it will try the same here. */
static bool explain_first_operand(const struct options *options, struct error *error)
{
    if (access(options->operands[0], F_OK) != 0 && errno == ENOENT)
        error_set(error, "%s; operands are only read, so name a destination with -o",
                  error->message);
    return false;
}

/* DEST is read under its lock, so as a source it is left to the save: an element that another
   writer adds meanwhile would otherwise be lost to --replace. Returns how many sources remain. */
static size_t list_other_sources(struct destination *destination, const struct options *options,
                                 const char **sources)
{
    char *own = destination->rule.replaces && !destination_is_stdout(destination)
                    ? realpath(destination->name, NULL)
                    : NULL;
    size_t count = 0;
    for (size_t i = 0; i < options->operand_count; i++) {
        char *path = own && strcmp(options->operands[i], "-") != 0
                         ? realpath(options->operands[i], NULL)
                         : NULL;
        if (path && strcmp(path, own) == 0)
            destination->rule.is_own_source = true;
        else
            sources[count++] = options->operands[i];
        free(path);
    }
    free(own);
    return count;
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

static bool read_sources(struct merger *merger, const struct options *options,
                         const char *const *sources, size_t count, struct error *error)
{
    const bool to_stdout = destination_is_stdout(&merger->destination);
    struct source_visitor visitor = {
        .sketch = &merger->unkeyed,
        .threads = options->threads,
        .memory_limit = options->max_memory,
        .ignore_missing = options->ignore_missing,
    };
    if (to_stdout || merger->rule.columns) {
        visitor.keyed_sketch = &merger->keyed;
        visitor.visit = file_by_key;
        visitor.context = merger;
    }
    if (!source_read(sources, count, &visitor, error))
        return to_stdout && !visitor.found && !options->ignore_missing &&
               explain_first_operand(options, error);
    if (options->replace && !visitor.found && !merger->destination.rule.is_own_source)
        return error_set(error, "none of the sources exists, so --replace would empty DEST");
    answer_fold(options, &merger->unkeyed);
    return merger->rule.columns ||
           groups_merge(merger->groups, (struct text){0}, &merger->unkeyed, error);
}

static enum status run(const struct options *options, struct error *error)
{
    const size_t slots = template_slots(options->destination);
    struct merger merger = {
        .options = options,
        .destination = destination_of(options),
        .rule = {.settled = slots > 0, .columns = slots},
    };
    merger.destination.before_commit = signals_hold;
    if (destination_is_stdout(&merger.destination) && isatty(STDOUT_FILENO)) {
        error_set(error, "standard output is a terminal; name a destination with -o");
        return STATUS_USAGE;
    }
    if (!destination_accepts(&merger.destination, slots, error))
        return STATUS_USAGE;

    merger.groups = groups_new(options->max_memory);
    unsigned precision;
    const char **sources = memory_zeroed(options->operand_count, sizeof *sources);
    const size_t count = list_other_sources(&merger.destination, options, sources);
    const bool done = destination_check(&merger.destination, NULL, &precision, error) &&
                      read_sources(&merger, options, sources, count, error) &&
                      check_unions(&merger, options, error) &&
                      destination_save(&merger.destination, merger.groups, NULL, error);
    free(sources);
    groups_free(merger.groups);
    sketch_free(&merger.unkeyed);
    sketch_free(&merger.keyed);
    return done ? STATUS_DONE : STATUS_FAILED;
}

const struct command merge_command = {
    .name = "merge",
    .id = COMMAND_MERGE,
    .run = run,
    .operands = "[SKETCH...]",
    .summary = "Write the union of sketches.",
    .examples = "  pfcli merge -o all.hyll days/*.hyll\n"
                "  pfcli merge --format redis all.hyll > all.redis\n",
    .notes = STDIN_NOTE("SKETCH") "DEST is a file, or a name with a {} for each column of the "
                                  "keys in a stream.\n",
};
