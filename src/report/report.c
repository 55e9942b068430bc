#include <config.h>

#include "report/report.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/slices.h"
#include "hll/estimate.h"
#include "hll/key_order.h"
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

bool report_table(const struct report_settings *settings, const struct table *table,
                  struct error *error)
{
    for (size_t i = 0; i < table->row_count; i++)
        if (!report_check(table->rows[i].label, table->rows[i].estimate, error))
            return false;

    struct buffer out = {0};
    settings->style->append_table(&out, table);
    output_drain(&out);
    buffer_free(&out);
    return true;
}

bool report_total(const struct report_settings *settings, struct estimate estimate,
                  struct error *error)
{
    const struct row row = {.estimate = estimate};
    return report_table(settings, &(struct table){.rows = &row, .row_count = 1}, error);
}

struct row_maker {
    const struct group **groups;
    struct row *rows;
};

static void make_rows(void *context, struct slice slice)
{
    const struct row_maker *maker = context;
    for (size_t i = slice.start; i < slice.end; i++) {
        if (i + PREFETCH_DISTANCE < slice.end)
            group_prefetch(maker->groups[i + PREFETCH_DISTANCE]);
        const struct group *group = maker->groups[i];
        maker->rows[i] = (struct row){group_key(group), estimate_sketch(&group->sketch)};
    }
}

bool report_groups(const struct report_settings *settings, const struct groups *groups,
                   unsigned threads, struct error *error)
{
    const size_t count = groups_count(groups);
    const struct group **sorted = groups_list(groups);
    key_order_sort(sorted, count, threads);
    struct row *rows = memory_dense(count, sizeof *rows);
    slices_run(make_rows, &(struct row_maker){sorted, rows}, count, slices_count(count, threads));
    free(sorted);
    const bool reported =
        report_table(settings, &(struct table){"key", rows, .row_count = count}, error);
    free(rows);
    return reported;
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
    };
    snprintf(comparison.jaccard, sizeof comparison.jaccard, "%.6f", overlap->jaccard);

    struct buffer out = {0};
    settings->style->append_comparison(&out, &comparison);
    output_drain(&out);
    buffer_free(&out);
    return true;
}
