/* --report=chart: a bar for each row. */
#include <config.h>

#include "report/bars.h"
#include "report/style.h"
#include "terminal/output.h"

static void append_table(struct buffer *out, const struct table *table)
{
    const struct bars bars = bars_plan(table);
    for (size_t i = 0; i < table->row_count; i++) {
        bars_append_row(out, &bars, i);
        output_drain_if_long(out);
    }
}

static void append_comparison(struct buffer *out, const struct comparison *comparison)
{
    append_table(out, &(struct table){.rows = comparison->parts, .row_count = COMPARISON_PARTS});
    buffer_append(out, text_of("jaccard    "));
    buffer_append(out, text_of(comparison->jaccard));
    buffer_push(out, '\n');
}

const struct report_style chart_style = {
    .name = "chart",
    .append_table = append_table,
    .append_comparison = append_comparison,
    .append_description = report_style_append_facts,
};
