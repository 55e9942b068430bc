#include <config.h>

#include "commands/destination.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/memory.h"
#include "codec/stream.h"
#include "files/key_names.h"
#include "hll/estimate.h"
#include "save/save.h"
#include "terminal/message.h"
#include "terminal/output.h"

struct destination destination_of(const struct options *options)
{
    return (struct destination){
        .name = options->destination,
        .rule = {options->format, options->precision, options->replace,
                 .allows_mixed = options->allows_mixed},
        .is_quiet = options->quiet,
    };
}

bool destination_is_stdout(const struct destination *destination)
{
    return strcmp(destination->name, "-") == 0;
}

bool destination_accepts(const struct destination *destination, size_t key_columns,
                         struct error *error)
{
    const char *name = destination->name;
    if (destination_is_stdout(destination))
        return key_columns == 0 || destination->rule.format != FORMAT_REDIS ||
               error_set(
                   error,
                   "a stream with keys needs the tagged or the ascii format; for redis sketches, "
                   "give a DEST with {}");
    const size_t slots = template_slots(name);
    if (slots == key_columns)
        return slots == 0 || template_check(name, error);
    if (slots == 0)
        return error_file(error, name,
                          "one file cannot hold a sketch for each key; put a {} in its name for "
                          "each --by field");
    if (key_columns == 0)
        return error_file(error, name, "there is no key to put in {}; --by makes keys");
    return error_file(error, name, "the name has %zu {} but keys have %zu column%s", slots,
                      key_columns, key_columns == 1 ? "" : "s");
}

bool destination_check(const struct destination *destination, const struct origin *origin,
                       unsigned *precision, struct error *error)
{
    const struct join_rule *rule = &destination->rule;
    const bool is_bare = rule->format && rule->format != FORMAT_TAGGED;
    *precision = rule->precision && !is_bare ? rule->precision : PRECISION_MIN;
    if (destination_is_stdout(destination))
        return rule->format != FORMAT_REDIS || !isatty(STDOUT_FILENO) ||
               error_set(error, "a redis sketch is binary, and standard output is a terminal");
    if (template_slots(destination->name))
        return save_check_template(destination->name, error);
    struct joined joined;
    if (!save_check_file(destination->name, rule, origin, &joined, error))
        return false;
    *precision = joined.precision;
    return true;
}

static void unite(struct sketch *all, const struct group *const *groups, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sketch_merge(all, &groups[i]->sketch);
}

static bool print_groups(const struct save *save, const struct groups *all,
                         const struct group *const *groups, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!stream_takes_key(group_key(groups[i])))
            return error_set(error, "a key in a stream may have %d bytes, and this has more: %s",
                             STREAM_KEY_MAX, escape_shown(group_key(groups[i])).string);

    const struct group nothing = {.sketch = sketch_empty(groups_description(all))};
    struct buffer out = {0};
    for (size_t i = 0; i == 0 || i < count; i++) {
        const struct group *group = count ? groups[i] : &nothing;
        if (save->rule.format == FORMAT_REDIS)
            stream_append_bare(&out, save->rule.format, &group->sketch);
        else
            stream_append_line(&out, save->rule.format, group_key(group), &group->sketch);
        output_drain_if_long(&out);
    }
    output_drain(&out);
    buffer_free(&out);
    if (save->total)
        unite(save->total, groups, count);
    return true;
}

static bool save_together(struct save *save, const char *name, const struct group *const *groups,
                          size_t count, struct error *error)
{
    struct sketch all = {0};
    unite(&all, groups, count);
    const bool saved =
        save_files(save, &(struct save_item){.name = name, .sketch = &all}, 1, error);
    sketch_free(&all);
    return saved;
}

static bool save_apart(struct save *save, const char *template, struct groups *groups,
                       const struct group **sorted, struct error *error)
{
    const size_t count = groups_count(groups);
    struct save_item *items = memory_resize(NULL, count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = (struct save_item){.name = template_expand(template, group_key(sorted[i])),
                                      .sketch = &sorted[i]->sketch};
    save->make_folders = true;
    const bool saved = save_files(save, items, count, error);
    size_t unsaved = 0;
    for (size_t i = 0; i < count; i++) {
        if (!items[i].is_saved)
            sorted[unsaved++] = sorted[i];
        free((char *)items[i].name);
    }
    free(items);
    if (!saved && save->keep_going)
        groups_keep(groups, sorted, unsaved);
    return saved;
}

bool destination_save(const struct destination *destination, struct groups *groups,
                      struct save_summary *summary, struct error *error)
{
    struct sketch total = {0};
    struct save save = {
        .rule = destination->rule,
        .keep_going = destination->is_live,
        .before_commit = destination->before_commit,
        .total = summary ? &total : NULL,
    };
    const struct group **sorted = groups_sorted(groups);
    const size_t count = groups_count(groups);
    bool saved;
    if (destination_is_stdout(destination))
        saved = print_groups(&save, groups, sorted, count, error);
    else if (template_slots(destination->name))
        saved = save_apart(&save, destination->name, groups, sorted, error);
    else
        saved = save_together(&save, destination->name, sorted, count, error);
    if (save.folded && !destination->is_quiet) {
        struct error warning;
        error_file(&warning, destination->name,
                   "an existing file keeps its precision, which is lower than was asked for");
        message_warn_once(warning.message);
    }
    if (summary)
        *summary = (struct save_summary){save.changed, estimate_sketch(&total)};
    free(sorted);
    sketch_free(&total);
    return saved;
}
