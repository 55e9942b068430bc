#include <config.h>

#include "report/report.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "base/slices.h"
#include "report/top.h"
#include "table/key_order.h"
#include "terminal/message.h"
#include "terminal/output.h"

bool report_check(struct text label, struct estimate estimate, struct error *error)
{
    if (!estimate.is_saturated)
        return true;
    return error_set(error,
                     "%.*s%ssaturated: the estimate does not fit in 63 bits; real data never "
                     "gets there, so look for a forged or damaged sketch",
                     (int)min_size(label.size, sizeof error->message / 2),
                     label.size ? (const char *)label.data : "", label.size ? ": " : "");
}

static int compare_labels(const void *a, const void *b)
{
    return text_compare(*(const struct text *)a, *(const struct text *)b);
}

static bool check_unique(const struct report_style *style, const struct table *table,
                         struct error *error)
{
    const size_t step = table_rows_per_label(table);
    const size_t count = table->row_count / step;
    struct text *labels = memory_zeroed(count + 1, sizeof *labels);
    for (size_t i = 0; i < count; i++)
        labels[i] = table->rows[i * step].label;
    qsort(labels, count, sizeof *labels, compare_labels);
    bool is_unique = true;
    for (size_t i = 1; i < count && is_unique; i++)
        if (text_equal(labels[i - 1], labels[i]))
            is_unique = error_set(error, "%.*s: named twice, but --report=%s cannot repeat a row",
                                  (int)min_size(labels[i].size, sizeof error->message / 2),
                                  (const char *)labels[i].data, style->name);
    free(labels);
    return is_unique;
}

/* The largest estimate speaks for all: the margin of a small one is mostly rounding. */
static void tell_margin(const struct table *table)
{
    const struct estimate *largest = NULL;
    size_t count = 0;
    for (size_t i = 0; i < table->row_count; i++) {
        const struct estimate *estimate = &table->rows[i].estimate;
        count += !estimate->is_exact;
        if (!estimate->is_exact && (!largest || estimate->count > largest->count))
            largest = estimate;
    }
    if (!largest || largest->count == 0)
        return;
    char subject[96] = "this is an estimate,";
    if (table->row_count > 1)
        snprintf(subject, sizeof subject, "%zu of %zu counts %s", count, table->row_count,
                 count > 1 ? "are estimates, the largest" : "is an estimate,");
    message_print("%s within %.2f%% 95 times in 100; --exact gives the true count", subject,
                  100.0 * (double)(largest->high - largest->count) / (double)largest->count);
}

static void print_table(const struct report_settings *settings, struct table table)
{
    struct buffer out = {0};
    table.metric = settings->metric;
    table.has_exact_column = settings->tells_exactness;
    settings->style->append_table(&out, &table);
    output_drain(&out);
    buffer_free(&out);
    if (settings->tells_margin)
        tell_margin(&table);
}

static bool check_table(const struct report_style *style, const struct table *table,
                        struct error *error)
{
    assert(table->extra_count <= EXTRA_COLUMNS_MAX &&
           table->row_count % table_rows_per_label(table) == 0);
    for (size_t i = 0; i < table->row_count; i++)
        if (!report_check(table->rows[i].label, table->rows[i].estimate, error))
            return false;
    /* Keys never repeat, but the names of files and fields can. */
    return !style->needs_unique_labels || (table->key_columns && !table->has_fields) ||
           check_unique(style, table, error);
}

static struct top_entry label_entry(const void *context, size_t index)
{
    const struct table *table = context;
    const size_t first = index * table_rows_per_label(table);
    return (struct top_entry){table->rows[first], first};
}

static void print_top(const struct report_settings *settings, const struct table *whole)
{
    const size_t step = table_rows_per_label(whole);
    const struct top_candidates labels = {label_entry, whole, whole->row_count / step};
    struct top_entry *chosen = top_choose(labels, settings->top, 1);
    struct table table = *whole;
    table.row_count = min_size(settings->top, labels.count) * step;
    struct row *rows = memory_zeroed(table.row_count, sizeof *rows);
    size_t *indexes = memory_zeroed(table.row_count, sizeof *indexes);
    for (size_t i = 0; i < table.row_count; i++) {
        indexes[i] = chosen[i / step].position + i % step;
        rows[i] = whole->rows[indexes[i]];
    }
    free(chosen);
    table.rows = rows;
    table.extra_indexes = indexes;
    print_table(settings, table);
    free(rows);
    free(indexes);
}

bool report_table(const struct report_settings *settings, const struct table *table,
                  struct error *error)
{
    if (!check_table(settings->style, table, error))
        return false;
    if (settings->top)
        print_top(settings, table);
    else
        print_table(settings, *table);
    return true;
}

bool report_total(const struct report_settings *settings, struct estimate estimate,
                  struct error *error)
{
    const struct row row = {.estimate = estimate};
    return report_table(settings, &(struct table){.rows = &row, .row_count = 1}, error);
}

struct table report_keyed_table(const struct schema *schema, struct buffer *names)
{
    for (size_t i = 0; i < schema->count; i++) {
        escape_append(names, schema->columns[i].name);
        buffer_push(names, '\t');
    }
    return (struct table){"key", .key_columns = schema->count, .key_names = buffer_text(names)};
}

struct group_rows {
    const struct group **groups;
    size_t count;
    struct row *rows;
};

static struct top_entry group_entry(const void *context, size_t index)
{
    const struct group_rows *all = context;
    if (index + PREFETCH_DISTANCE < all->count)
        group_prefetch(all->groups[index + PREFETCH_DISTANCE]);
    const struct group *group = all->groups[index];
    return (struct top_entry){.row = {group_key(group), estimate_sketch(&group->sketch)}};
}

static void fill_rows(void *context, struct slice slice)
{
    const struct group_rows *all = context;
    for (size_t i = slice.start; i < slice.end; i++)
        all->rows[i] = group_entry(all, i).row;
}

/* Under --top the keys are not sorted, and only those that are chosen get a row. */
static struct group_rows make_group_rows(const struct groups *groups, size_t top, unsigned threads)
{
    struct group_rows all = {groups_list(groups), .count = groups_count(groups)};
    const size_t slices = slices_count(all.count, threads);
    if (top) {
        struct top_entry *chosen =
            top_choose((struct top_candidates){group_entry, &all, all.count}, top, slices);
        all.count = min_size(top, all.count);
        all.rows = memory_zeroed(all.count, sizeof *all.rows);
        for (size_t i = 0; i < all.count; i++)
            all.rows[i] = chosen[i].row;
        free(chosen);
    } else {
        key_order_sort(all.groups, all.count, threads);
        all.rows = memory_dense(all.count, sizeof *all.rows);
        slices_run(fill_rows, &all, all.count, slices);
    }
    free(all.groups);
    return (struct group_rows){.count = all.count, .rows = all.rows};
}

bool report_groups(const struct report_settings *settings, const struct groups *groups,
                   const struct schema *schema, unsigned threads, struct error *error)
{
    struct buffer names = {0};
    struct table table = report_keyed_table(schema, &names);
    const struct group_rows made = make_group_rows(groups, settings->top, threads);
    table.rows = made.rows;
    table.row_count = made.count;
    const bool is_valid = check_table(settings->style, &table, error);
    if (is_valid)
        print_table(settings, table);
    free(made.rows);
    buffer_free(&names);
    return is_valid;
}

bool report_overlap(const struct report_settings *settings, const struct overlap *overlap,
                    struct error *error)
{
    if (!report_check(text_of("union"), overlap->either, error))
        return false;
    struct comparison comparison = {
        .parts =
            {
                {text_of("a"), overlap->a},
                {text_of("b"), overlap->b},
                {text_of("union"), overlap->either},
                {text_of("both"), overlap->both},
                {text_of("both_low"), estimate_exact(overlap->both.low)},
                {text_of("both_high"), estimate_exact(overlap->both.high)},
                {text_of("only_a"), estimate_exact(overlap->only_a)},
                {text_of("only_b"), estimate_exact(overlap->only_b)},
            },
        .is_exact = overlap->either.is_exact && overlap->both.is_exact,
        .metric = settings->metric,
    };
    snprintf(comparison.jaccard, sizeof comparison.jaccard, "%.6f", overlap->jaccard);

    struct buffer out = {0};
    settings->style->append_comparison(&out, &comparison);
    output_drain(&out);
    buffer_free(&out);
    return true;
}
