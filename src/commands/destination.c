#include <config.h>

#include "commands/destination.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/memory.h"
#include "codec/stream.h"
#include "files/slotted_name.h"
#include "hll/estimate.h"
#include "table/key_order.h"
#include "terminal/message.h"
#include "terminal/output.h"

struct destination destination_of(const struct options *options)
{
    return (struct destination){
        .name = options->destination,
        .rule = {options->format, options->precision, options->replace,
                 .allows_mixed = options->allows_mixed},
        .threads = options->threads,
        .is_quiet = options->quiet,
    };
}

bool destination_is_stdout(const struct destination *destination)
{
    return is_stdio_name(destination->name);
}

bool destination_accepts(struct destination *destination, size_t key_columns, struct error *error)
{
    const char *name = destination->name;
    const size_t slots = slotted_name_slots(name);
    if (slots && key_columns == 0)
        return error_file(error, name, "there is no key to put in {}; --by makes keys");
    if (slots > key_columns)
        return error_file(error, name, "the name has %zu {} but keys have %zu column%s", slots,
                          key_columns, key_columns == 1 ? "" : "s");
    if (slots < key_columns && destination->rule.format == FORMAT_REDIS)
        return error_set(error,
                         "a stream with keys needs the tagged or the ascii format; for redis "
                         "sketches, give a DEST with {} for each key column");
    destination->rule.key_columns = key_columns - slots;
    destination->rule.schema =
        schema_concat(slotted_name_schema(name), schema_unnamed(key_columns - slots));
    return slots == 0 || slotted_name_check(name, error);
}

bool destination_name_keys(struct destination *destination, const struct schema *schema,
                           struct error *error)
{
    const struct schema *slots = slotted_name_schema(destination->name);
    const size_t outer_count = schema_count(slots);
    if (!schema)
        return true;
    const struct schema *outer;
    if (!schema_name_slots(slots, schema_slice(schema, 0, outer_count), (struct text){0}, &outer,
                           error) ||
        !schema_check_slots(slots, schema, error))
        return error_file(error, destination->name, "%s", error->message);
    destination->rule.schema =
        schema_concat(outer, schema_slice(schema, outer_count, schema->count - outer_count));
    return true;
}

bool destination_check(const struct destination *destination, const struct tag *tag,
                       unsigned *precision, struct error *error)
{
    const struct join_rule *rule = &destination->rule;
    const bool is_bare = rule->format && rule->format != FORMAT_TAGGED;
    *precision = rule->precision && !is_bare ? rule->precision : PRECISION_MIN;
    if (destination_is_stdout(destination))
        return rule->format != FORMAT_REDIS || !isatty(STDOUT_FILENO) ||
               error_set(error, "a redis sketch is binary, and standard output is a terminal");
    if (slotted_name_slots(destination->name))
        return save_check_slotted(destination->name, error);
    struct joined joined;
    if (!save_check_file(destination->name, rule, tag, &joined, error))
        return false;
    *precision = joined.precision;
    return true;
}

bool destination_check_key(struct text key, struct error *error)
{
    return stream_takes_key(key) ||
           error_set(error, "a key in a stream may have %d bytes, and this has more: %s",
                     STREAM_KEY_MAX, escape_shown(key).string);
}

static bool print_groups(const struct save *save, const struct groups *all,
                         const struct group *const *groups, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!destination_check_key(group_key(groups[i]), error))
            return false;

    const struct group nothing = {.sketch = sketch_empty(groups_description(all))};
    struct buffer out = {0};
    for (size_t i = 0; i == 0 || i < count; i++) {
        const struct group *group = count ? groups[i] : &nothing;
        if (save->rule.format == FORMAT_REDIS)
            stream_append_bare(&out, save->rule.format, &group->sketch);
        else
            stream_append_line(&out, save->rule.format, count ? save->rule.schema : NULL,
                               group_key(group), &group->sketch);
        output_drain_if_long(&out);
    }
    output_drain(&out);
    buffer_free(&out);
    for (size_t i = 0; save->total && i < count; i++)
        sketch_merge(save->total, &groups[i]->sketch);
    return true;
}

/* The columns after those that the name's {} stand for. */
static struct text key_in_file(const struct group *group, size_t slots)
{
    struct text key = group_key(group);
    for (struct text column; slots; slots--)
        text_split(&key, '\t', &column);
    return key;
}

/* Moves the groups whose keys no file can hold to the end, and returns how many come before them,
   still in order. Any such key fails the save. */
static size_t set_long_keys_aside(struct save *save, const struct group **groups, size_t count,
                                  size_t slots, struct error *error)
{
    size_t fitting = 0;
    for (size_t i = 0; i < count; i++) {
        const struct group *group = groups[i];
        if (destination_check_key(key_in_file(group, slots), error)) {
            groups[i] = groups[fitting];
            groups[fitting++] = group;
        }
    }
    save->has_failed = fitting < count;
    return fitting;
}

/* Makes an item for each file, whose keys are neighbours once sorted. Returns how many it made. */
static size_t list_files(struct save_item *items, const char *slotted,
                         const struct group *const *sorted, size_t count)
{
    const size_t slots = slotted_name_slots(slotted);
    size_t files = 0;
    struct text last = {0};
    for (size_t i = 0; i < count; i++) {
        struct text named = group_key(sorted[i]);
        named.size -= key_in_file(sorted[i], slots).size;
        if (files == 0 || !text_equal(named, last))
            items[files++] = (struct save_item){.name = slotted_name_expand(slotted, named),
                                                .groups = sorted + i,
                                                .key_start = named.size};
        items[files - 1].group_count++;
        last = named;
    }
    if (files == 0 && slots == 0)
        items[files++] = (struct save_item){.name = slotted_name_expand(slotted, last)};
    return files;
}

static bool store_groups(struct save *save, const char *slotted, struct groups *groups,
                         const struct group **sorted, size_t *files, struct error *error)
{
    const size_t count = groups_count(groups);
    const size_t slots = slotted_name_slots(slotted);
    const size_t fitting = set_long_keys_aside(save, sorted, count, slots, error);
    if (save->has_failed && !save->keep_going)
        return false;
    struct save_item *items = memory_resize(NULL, slots ? fitting : 1, sizeof *items);
    *files = list_files(items, slotted, sorted, fitting);
    save->make_folders = slots > 0;
    const bool saved = save_files(save, items, *files, error);
    size_t unsaved = 0;
    for (const struct save_item *item = items; item < items + *files; item++) {
        for (size_t i = 0; !item->is_saved && i < item->group_count; i++)
            sorted[unsaved++] = item->groups[i];
        free((char *)item->name);
    }
    free(items);
    for (size_t i = fitting; i < count; i++)
        sorted[unsaved++] = sorted[i];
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
        .threads = destination->threads,
        .keep_going = destination->is_live,
        .before_commit = destination->before_commit,
        .witness = destination->witness,
        .reviser = destination->reviser,
        .total = summary ? &total : NULL,
    };
    const struct group **sorted = groups_list(groups);
    key_order_sort(sorted, groups_count(groups), destination->threads);
    for (size_t i = 0; !schema_is_settled(save.rule.schema) && i < groups_count(groups); i++)
        save.rule.schema = schema_observe(save.rule.schema, group_key(sorted[i]));
    size_t files = 0;
    const bool saved = destination_is_stdout(destination)
                           ? print_groups(&save, groups, sorted, groups_count(groups), error)
                           : store_groups(&save, destination->name, groups, sorted, &files, error);
    if (save.folded && !destination->is_quiet) {
        struct error warning;
        error_file(&warning, destination->name,
                   "an existing file keeps its precision, which is lower than was asked for");
        message_warn_once(warning.message);
    }
    if (summary)
        *summary = (struct save_summary){files, save.changed, estimate_sketch(&total)};
    free(sorted);
    sketch_free(&total);
    return saved;
}
