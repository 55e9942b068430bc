#include <config.h>

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "commands/answer.h"
#include "commands/commands.h"
#include "commands/destination.h"
#include "files/identity.h"
#include "files/slotted_name.h"
#include "load/rows.h"
#include "terminal/signals.h"

struct merger {
    const struct options *options;
    const struct selection *selection;
    struct destination destination;
    size_t slots; /* the {} in its name */
    struct rows rows;
    const struct group **sorted; /* the groups of the rows, once they are settled */

    /* With --replace and one file: the sources that are DEST. */
    struct source_file *own;
    size_t own_count;
    size_t own_capacity;

    /* With --replace and {}: the sources whose keys lead back to themselves, and the others. */
    struct identity_set staying;
    struct identity_set moving;
};

/* PFMERGE takes its destination first, and those who know it will try the same here. */
static bool explain_first_operand(const struct options *options, struct error *error)
{
    if (!slotted_name_slots(options->operands[0]) && access(options->operands[0], F_OK) != 0 &&
        errno == ENOENT)
        error_set(error, "%s; operands are only read, so name a destination with -o",
                  error->message);
    return false;
}

static bool has_slotted(const struct options *options, const char *slotted)
{
    char *own = slotted_name_absolute(slotted);
    bool is_found = false;
    for (size_t i = 0; own && !is_found && i < options->operand_count; i++) {
        const char *operand = options->operands[i];
        char *other = slotted_name_slots(operand) ? slotted_name_absolute(operand) : NULL;
        is_found = other && strcmp(other, own) == 0;
        free(other);
    }
    free(own);
    return is_found;
}

static bool refuse_regrouping(const char *name, struct error *error)
{
    return error_file(error, name,
                      "--replace cannot filter or regroup a DEST that is among the sources if its "
                      "name has {}; name one file with -o, or write new files");
}

/* DEST is read under its lock, so as a source it is left to the save: an element that another
   writer adds meanwhile would otherwise be lost to --replace. */
static void set_own_sources_aside(struct merger *merger, struct source_list *sources)
{
    const struct identity own = identity_of(merger->destination.name);
    size_t count = 0;
    for (size_t i = 0; i < sources->count; i++) {
        const struct source_file file = sources->files[i];
        const struct identity other = identity_of(file.name);
        if (identity_is_same(&own, &other)) {
            merger->own =
                memory_grow(merger->own, &merger->own_capacity, merger->own_count + 1, sizeof file);
            merger->own[merger->own_count++] = file;
        }
        /* What DEST was when it was opened may hold more than it does now. */
        if (!identity_is_same_version(&own, &other))
            sources->files[count++] = file;
    }
    sources->count = count;
}

/* The files of a name with {} stay among the sources, since their keys say which to save. */
static bool note_sources(struct merger *merger, const struct source_list *sources,
                         struct error *error)
{
    struct destination *destination = &merger->destination;
    const bool is_plain = selection_is_plain(merger->selection);
    destination->rule.is_own_source = has_slotted(merger->options, destination->name);
    if (destination->rule.is_own_source)
        return is_plain || refuse_regrouping(destination->name, error);

    for (size_t i = 0; i < sources->count; i++) {
        const struct source_file *file = &sources->files[i];
        const struct identity identity = identity_of(file->name);
        bool stays = false;
        if (is_plain && file->key_columns == merger->slots) {
            char *name = slotted_name_expand(destination->name, file->key);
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
    if (merger->slots)
        return note_sources(merger, sources, error);
    set_own_sources_aside(merger, sources);
    return true;
}

/* Once the keys are known, so are the files that a name with {} stands for. A save keeps the
   content of all of them or of none. */
static bool check_own_files(struct merger *merger, struct error *error)
{
    struct destination *destination = &merger->destination;
    if (merger->staying.count == 0 && merger->moving.count == 0)
        return true;
    bool is_allowed = true;
    bool forgets_some = false;
    for (size_t i = 0; is_allowed && i < groups_count(merger->rows.groups); i++) {
        char *name = slotted_name_expand(destination->name, group_key(merger->sorted[i]));
        const struct identity target = identity_of(name);
        if (identity_set_has(&merger->staying, &target))
            destination->rule.is_own_source = true;
        else if (identity_set_has(&merger->moving, &target))
            is_allowed = refuse_regrouping(name, error);
        else
            forgets_some |= target.version.is_known;
        free(name);
    }
    if (is_allowed && forgets_some && destination->rule.is_own_source)
        return error_file(error, destination->name,
                          "--replace needs all of its files among the sources, or none; write new "
                          "files, and rename them");
    return is_allowed;
}

static bool takes_one_sketch(const struct join_rule *rule, const struct old_content *old)
{
    return (rule->format ? rule->format : old->format) == FORMAT_REDIS ||
           (!old->key_columns && !old_content_is_empty(old));
}

/* Before any source is read: fails if the save is bound to, and learns whether keys survive. */
static bool examine_destination(struct merger *merger, struct error *error)
{
    struct destination *destination = &merger->destination;
    unsigned precision;
    if (merger->slots || destination_is_stdout(destination))
        return destination_check(destination, NULL, &precision, error);

    struct old_content old = {0};
    bool is_usable = save_examine_file(destination->name, &old, error);
    struct join_rule *rule = &destination->rule;
    if (!merger->options->request.by)
        merger->rows.flattens |= takes_one_sketch(rule, &old);
    /* Until a source has said what the keys are, they suit the file. */
    if (!merger->selection->key_columns && !merger->rows.flattens)
        rule->key_columns = old.key_columns;
    struct joined joined;
    is_usable = is_usable && join_check(rule, &old, destination->name,
                                        (struct sketch_description){0}, &joined, error);
    old_content_free(&old);
    return is_usable;
}

/* Old rows are meant to expire, but any other filter that leaves nothing is likely a mistake. */
static bool check_left(const struct merger *merger, struct error *error)
{
    const struct rows *rows = &merger->rows;
    if (!rows->source.found)
        return error_set(error, "none of the sources exists, so --replace would empty DEST");
    return rows->source.has_kept || !rows->source.dropped ||
           (!merger->slots && !rows->source.filters_others) ||
           error_set(error, "no sketch is selected, so --replace would empty DEST; only conditions "
                            "on the period may do so, and only to one file");
}

static bool refuse_short_keys(const struct merger *merger, struct error *error)
{
    const struct options *options = merger->options;
    const size_t columns = schema_count(merger->rows.schema);
    error_set(error, "a sketch has %zu key column%s, but DEST has %zu {}", columns,
              columns == 1 ? "" : "s", merger->slots);
    return options->operand_count == 1 &&
           error_file(error, options->operands[0], "%s", error->message);
}

/* Once all sources are read: checks the rows, and fits the destination to them. */
static bool settle_rows(struct merger *merger, struct error *error)
{
    const struct rows *rows = &merger->rows;
    struct destination *destination = &merger->destination;
    free(merger->sorted);
    merger->sorted = groups_sorted(rows->groups);
    bool is_blank = !rows->schema;
    for (size_t i = 0; i < groups_count(rows->groups); i++) {
        if (!answer_check_sketch(merger->options, &merger->sorted[i]->sketch, error))
            return false;
        is_blank &= sketch_is_empty(&merger->sorted[i]->sketch);
    }
    if (!is_blank && schema_count(rows->schema) < merger->slots)
        return refuse_short_keys(merger, error);
    if (!is_blank && !destination_accepts(destination, schema_count(rows->schema), error))
        return !merger->slots &&
               error_set(error, "%s, or unite the keys with --flatten", error->message);
    if (!is_blank)
        return destination_name_keys(destination, rows->schema, error);
    /* An empty sketch without a key has no file under a slotted name. */
    if (merger->slots)
        groups_clear(rows->groups);
    return true;
}

/* Runs while DEST is locked: adds what it holds now to the rows, which then replace it. */
static bool revise(void *context, const struct old_content *old, struct save_item *item,
                   struct join_rule *rule, struct error *error)
{
    struct merger *merger = context;
    struct rows *rows = &merger->rows;
    if (rule->precision == PRECISION_EXACT && old->holds_estimate)
        return error_file(error, item->name,
                          "--exact: it holds an estimate, and nothing makes a sketch finer");
    if (rows->flattens && !merger->options->flatten && !takes_one_sketch(rule, old) &&
        old->key_columns)
        return error_file(error, item->name, "it has gained keys meanwhile; it is left as it is");
    for (size_t i = 0; old->format && i < merger->own_count; i++) {
        merger->own[i].content = buffer_text(&old->bytes);
        if (!rows_load(rows, &merger->own[i], 1, error))
            return false;
    }
    const bool has_nothing_to_lose = old->exists && old_content_is_empty(old);
    if (!(has_nothing_to_lose || check_left(merger, error)) || !settle_rows(merger, error))
        return false;
    item->groups = merger->sorted;
    item->group_count = groups_count(rows->groups);
    for (size_t i = 0; i < item->group_count; i++)
        if (!destination_check_key(group_key(item->groups[i]), error))
            return false;
    *rule = merger->destination.rule;
    rule->keeps_outer_names = !merger->options->flatten;
    return true;
}

static bool save_rows(struct merger *merger, struct error *error)
{
    struct destination *destination = &merger->destination;
    if (merger->own_count) {
        destination->reviser = (struct save_reviser){revise, merger};
        return destination_save(destination, merger->rows.groups, NULL, error);
    }
    return (!merger->options->replace || check_left(merger, error)) && settle_rows(merger, error) &&
           check_own_files(merger, error) &&
           destination_save(destination, merger->rows.groups, NULL, error);
}

static bool read_sources(struct merger *merger, struct source_list *sources, struct error *error)
{
    const struct options *options = merger->options;
    if (!source_list_find(sources, options->operands, options->operand_count,
                          selection_is_active(merger->selection), options->ignore_missing, error) ||
        !find_own_sources(merger, sources, error) || !examine_destination(merger, error))
        return false;
    return rows_load(&merger->rows, sources->files, sources->count, error) ||
           (destination_is_stdout(&merger->destination) && !merger->rows.source.found &&
            !options->ignore_missing && explain_first_operand(options, error));
}

static enum status merge(const struct options *options, const struct selection *selection,
                         struct error *error)
{
    struct merger *merger = &(struct merger){
        .options = options,
        .selection = selection,
        .destination = destination_of(options),
        .slots = slotted_name_slots(options->destination),
        .rows = answer_rows(options, selection),
    };
    merger->rows.flattens = options->flatten;
    merger->rows.remedy = "; --flatten unites sketches of any keys";
    const size_t columns = selection->key_columns;
    merger->destination.before_commit = signals_hold;
    if (destination_is_stdout(&merger->destination) && isatty(STDOUT_FILENO)) {
        error_set(error, "standard output is a terminal; name a destination with -o");
        return STATUS_USAGE;
    }
    if (merger->options->flatten && merger->slots) {
        error_file(error, merger->destination.name, "--flatten leaves no key to put in {}");
        return STATUS_USAGE;
    }
    if (!destination_accepts(&merger->destination, columns ? columns : merger->slots, error))
        return STATUS_USAGE;

    struct source_list sources = {0};
    const bool done = read_sources(merger, &sources, error) && save_rows(merger, error);
    free(merger->sorted);
    free(merger->own);
    rows_free(&merger->rows);
    source_list_free(&sources);
    identity_set_free(&merger->staying);
    identity_set_free(&merger->moving);
    return done ? STATUS_DONE : STATUS_FAILED;
}

static enum status run(const struct options *options, struct error *error)
{
    return answer_run(merge, options, error);
}

const struct command merge_command = {
    .name = "merge",
    .id = COMMAND_MERGE,
    .run = run,
    .operands = "[SKETCH...]",
    .summary = "Write the union of sketches.",
    .examples = "  pfcli merge -o total.hyll days/*.hyll\n"
                "  pfcli merge --format redis total.hyll > total.redis\n"
                "  pfcli merge -o all.hyll 'days/{}.hyll'\n"
                "  pfcli merge --by month -o 'months/{}.hyll' 'days/{}.hyll'\n"
                "  pfcli merge --replace --where 'day>=now-90d' -o all.hyll all.hyll\n",
    .notes = STDIN_NOTE(
        "SKETCH") "DEST is a file, or a name with {} for key columns. Keys survive, unless\n"
                  "--flatten is given or DEST is a file that holds one sketch already.\n",
};
