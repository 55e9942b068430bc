#include <config.h>

#include <stdio.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/escape.h"
#include "base/memory.h"
#include "commands/answer.h"
#include "commands/commands.h"
#include "hll/estimate.h"
#include "hll/overlap.h"
#include "load/rows.h"
#include "report/report.h"
#include "terminal/message.h"

struct comparer {
    const struct options *options;
    const struct selection *selection;

    /* The table of --each. */
    struct row *pairs; /* each with what both sketches hold */
    double *shares;    /* that this is of the first */
    size_t pair_count;
    size_t pair_capacity;
    size_t share_capacity;
    struct arena labels;
    size_t key_columns;
    struct buffer key_names;
};

static bool find_files(const struct comparer *comparer, size_t first, size_t count,
                       struct source_list *list, struct error *error)
{
    return source_list_find(list, comparer->options->operands + first, count,
                            selection_is_active(comparer->selection), false, error);
}

/* Without --by, all sketches of a side make one row. */
static struct rows new_rows(const struct comparer *comparer)
{
    struct rows rows = answer_rows(comparer->options, comparer->selection);
    rows.flattens = !comparer->options->request.by;
    return rows;
}

static void warn_of_nothing_left(const char *operand)
{
    struct error warning;
    error_file(&warning, operand, "--where leaves no sketch");
    message_warn(warning.message);
}

static bool load_operands(const struct comparer *comparer, size_t first, size_t count,
                          struct rows *rows, struct error *error)
{
    struct source_list list = {0};
    const bool done = find_files(comparer, first, count, &list, error) &&
                      rows_load(rows, list.files, list.count, error);
    source_list_free(&list);
    if (done && rows->source.dropped && !rows->source.has_kept)
        warn_of_nothing_left(comparer->options->operands[first]);
    return done;
}

static bool check_side(const struct options *options, const struct sketch *sketch, const char *name,
                       struct error *error)
{
    return (answer_check_sketch(options, sketch, error) &&
            report_check((struct text){0}, estimate_sketch(sketch), error)) ||
           error_file(error, name, "%s", error->message);
}

static bool load_union(const struct comparer *comparer, size_t operand, struct rows *rows,
                       struct error *error)
{
    return load_operands(comparer, operand, 1, rows, error) &&
           check_side(comparer->options, rows_union(rows), comparer->options->operands[operand],
                      error);
}

static bool check_pair(const struct options *options, const struct sketch *first,
                       const struct sketch *other, struct error *error)
{
    return answer_check(options, sketch_describe_union(first, other).tag, true, error);
}

static bool compare_two(const struct comparer *comparer, const struct sketch *first,
                        struct error *error)
{
    const struct options *options = comparer->options;
    struct rows other = new_rows(comparer);
    bool done = load_union(comparer, 1, &other, error) &&
                check_pair(options, first, rows_union(&other), error);
    if (done) {
        const struct overlap overlap = overlap_estimate(first, rows_union(&other));
        done = report_overlap(&options->report, &overlap, error);
    }
    rows_free(&other);
    return done;
}

static bool add_pair(struct comparer *comparer, struct text label, const struct sketch *first,
                     const struct sketch *other, struct error *error)
{
    if (!check_pair(comparer->options, first, other, error))
        return false;
    const struct overlap overlap = overlap_estimate(first, other);
    const size_t at = comparer->pair_count++;
    comparer->pairs =
        memory_grow(comparer->pairs, &comparer->pair_capacity, at + 1, sizeof(struct row));
    comparer->shares =
        memory_grow(comparer->shares, &comparer->share_capacity, at + 1, sizeof(double));
    comparer->pairs[at] = (struct row){arena_copy(&comparer->labels, label), overlap.both};
    comparer->shares[at] =
        overlap.a.count ? (double)overlap.both.count / (double)overlap.a.count : 0;
    return report_check(label, overlap.either, error);
}

/* Gives the table these key columns too. One that has no name stays so. */
static void add_key_columns(struct comparer *comparer, const struct schema *schema, size_t count,
                            const char *prefix)
{
    for (size_t i = 0; i < count; i++) {
        if (comparer->key_columns++)
            buffer_push(&comparer->key_names, '\t');
        const struct text name =
            i < schema_count(schema) ? schema_label(schema, i) : (struct text){0};
        if (name.size)
            buffer_append(&comparer->key_names, text_of(prefix));
        escape_append(&comparer->key_names, name);
    }
}

/* The number of {} in each of the names, or 0 if they differ. */
static size_t shared_key_columns(const struct source_list *list)
{
    for (size_t i = 1; i < list->count; i++)
        if (list->files[i].key_columns != list->files[0].key_columns)
            return 0;
    return list->count ? list->files[0].key_columns : 0;
}

/* Selects as the command does, and keeps the first columns, if any, so as to learn their names. */
static bool select_first_columns(struct selection *selection, struct record_request request,
                                 size_t count, struct error *error)
{
    char by[sizeof "1-18446744073709551615"];
    snprintf(by, sizeof by, "1-%zu", count);
    request.by = count ? by : NULL;
    return selection_parse(selection, &request, error);
}

/* Only one file is held at a time. One whose sketches --where leaves out has no row. */
static bool pair_with_files(struct comparer *comparer, const struct sketch *first,
                            const struct source_list *list, struct error *error)
{
    const struct options *options = comparer->options;
    const size_t key_columns = shared_key_columns(list);
    struct selection selection;
    if (!select_first_columns(&selection, options->request, key_columns, error))
        return false;
    struct schema_union names = {0};
    struct buffer name = {0};
    bool done = true;
    for (size_t i = 0; done && i < list->count; i++) {
        const struct source_file *file = &list->files[i];
        struct rows other = new_rows(comparer);
        other.source.selection = &selection;
        other.flattens = !key_columns;
        name.size = 0;
        escape_append(&name, text_of(file->name));
        const struct text label =
            key_columns || file->key_columns == 1 ? file->key : buffer_text(&name);
        done =
            rows_load(&other, file, 1, error) &&
            check_side(options, rows_union(&other), file->name, error) &&
            (!other.source.has_kept || add_pair(comparer, label, first, rows_union(&other), error));
        if (done && other.schema)
            schema_union_gain(&names, other.schema, (struct text){0});
        rows_free(&other);
    }
    if (done && comparer->pair_count == 0)
        warn_of_nothing_left(options->operands[1]);
    add_key_columns(comparer, names.rival ? NULL : names.schema, key_columns, "");
    buffer_free(&name);
    selection_free(&selection);
    return done;
}

static bool check_rows(const struct options *options, const struct group *const *groups,
                       size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!answer_check_sketch(options, &groups[i]->sketch, error))
            return false;
    return true;
}

static bool pair_rows(struct comparer *comparer, const struct rows *first, const struct rows *rest,
                      struct error *error)
{
    add_key_columns(comparer, first->schema, schema_count(first->schema), "first_");
    add_key_columns(comparer, rest->schema, schema_count(rest->schema), "");
    if (!first->schema || !rest->schema)
        return true;
    const struct group **firsts = groups_sorted(first->groups);
    const struct group **others = groups_sorted(rest->groups);
    const size_t first_count = groups_count(first->groups);
    const size_t other_count = groups_count(rest->groups);
    bool done = check_rows(comparer->options, firsts, first_count, error) &&
                check_rows(comparer->options, others, other_count, error);
    struct buffer label = {0};
    for (size_t i = 0; i < first_count; i++) {
        for (size_t j = 0; done && j < other_count; j++) {
            label.size = 0;
            buffer_append(&label, group_key(firsts[i]));
            buffer_push(&label, '\t');
            buffer_append(&label, group_key(others[j]));
            done = add_pair(comparer, buffer_text(&label), &firsts[i]->sketch, &others[j]->sketch,
                            error);
        }
    }
    buffer_free(&label);
    free(firsts);
    free(others);
    return done;
}

static bool report_pairs(const struct comparer *comparer, struct error *error)
{
    const size_t count = comparer->pair_count;
    uint64_t *lows = memory_zeroed(count, sizeof *lows);
    uint64_t *highs = memory_zeroed(count, sizeof *highs);
    for (size_t i = 0; i < count; i++) {
        lows[i] = comparer->pairs[i].estimate.low;
        highs[i] = comparer->pairs[i].estimate.high;
    }
    const struct extra_column extras[] = {
        {"both_low", .values = lows},
        {"both_high", .values = highs},
        {"share", .shares = comparer->shares},
    };
    const struct table table = {
        .label_name = comparer->key_columns ? "key" : "file",
        .rows = comparer->pairs,
        .row_count = count,
        .extras = extras,
        .extra_count = COUNT_OF(extras),
        .key_columns = comparer->key_columns,
        .key_names = buffer_text(&comparer->key_names),
    };
    const bool done = report_table(&comparer->options->report, &table, error);
    free(lows);
    free(highs);
    return done;
}

static bool compare(struct comparer *comparer, struct error *error)
{
    const struct options *options = comparer->options;
    struct rows first = new_rows(comparer);
    struct rows rest = new_rows(comparer);
    struct source_list list = {0};
    bool done;
    if (options->request.by)
        done = load_operands(comparer, 0, 1, &first, error) &&
               load_operands(comparer, 1, options->operand_count - 1, &rest, error) &&
               pair_rows(comparer, &first, &rest, error);
    else
        done = load_union(comparer, 0, &first, error) &&
               (options->each ? find_files(comparer, 1, options->operand_count - 1, &list, error) &&
                                    pair_with_files(comparer, rows_union(&first), &list, error)
                              : compare_two(comparer, rows_union(&first), error));
    rows_free(&first);
    rows_free(&rest);
    source_list_free(&list);
    return done && (!options->each || report_pairs(comparer, error));
}

static enum status compare_selected(const struct options *options,
                                    const struct selection *selection, struct error *error)
{
    struct comparer comparer = {options, .selection = selection};
    const bool done = compare(&comparer, error);
    free(comparer.pairs);
    free(comparer.shares);
    arena_free(&comparer.labels);
    buffer_free(&comparer.key_names);
    return done ? STATUS_DONE : STATUS_FAILED;
}

static enum status run(const struct options *options, struct error *error)
{
    return answer_run(compare_selected, options, error);
}

const struct command compare_command = {
    .name = "compare",
    .id = COMMAND_COMPARE,
    .run = run,
    .operands = "FIRST SKETCH...",
    .summary = "Estimate what two sketches share, and what each has alone.",
    .examples = "  seq 1 60000 | pfcli add old.hyll\n"
                "  seq 40001 90000 | pfcli add new.hyll\n"
                "  pfcli compare old.hyll new.hyll\n"
                "  seq 55001 99000 | pfcli add newer.hyll\n"
                "  pfcli compare --each old.hyll new.hyll newer.hyll\n"
                "  pfcli compare --each --by week 'days/{}.hyll' 'days/{}.hyll'\n",
    .notes = "More than one SKETCH needs --each, which prints for each: both, both_low,\n"
             "both_high, and both as a share of FIRST. One name may be -, for standard\n"
             "input. When both_low is 0, the overlap may be nothing but noise.\n"
             "With --by there is a row for each key of FIRST beside each key of the others.\n",
};
