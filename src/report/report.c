#include <config.h>

#include "report/report.h"

#include <stdlib.h>

#include "base/memory.h"
#include "hll/estimate.h"
#include "report/chart.h"
#include "report/json.h"
#include "report/output.h"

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

void report_estimate_json(struct json *json, struct estimate estimate)
{
    json_number(json, "estimate", estimate.count);
    json_number(json, "low", estimate.low);
    json_number(json, "high", estimate.high);
}

static void append_text_row(struct buffer *out, const struct row *row)
{
    if (row->label.size) {
        buffer_append(out, row->label);
        buffer_push(out, '\t');
    }
    output_append_number(out, row->estimate.count);
    buffer_push(out, '\n');
}

static void append_json_row(struct buffer *out, const struct row *row)
{
    struct json json = json_begin(out);
    if (row->label.size)
        json_string(&json, row->is_file ? "file" : "key", row->label);
    report_estimate_json(&json, row->estimate);
    json_end(&json);
}

bool report_rows(enum report_style style, const struct row *rows, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!report_check(rows[i].label, rows[i].estimate, error))
            return false;

    struct buffer out = {0};
    const struct chart chart = style == REPORT_CHART ? chart_plan(rows, count) : (struct chart){0};
    for (size_t i = 0; i < count; i++) {
        if (style == REPORT_CHART)
            chart_append_row(&out, &chart, &rows[i]);
        else if (style == REPORT_JSON)
            append_json_row(&out, &rows[i]);
        else
            append_text_row(&out, &rows[i]);
        output_drain_if_long(&out);
    }
    output_drain(&out);
    buffer_free(&out);
    return true;
}

bool report_total(enum report_style style, struct estimate estimate, struct error *error)
{
    const struct row row = {.estimate = estimate};
    return report_rows(style, &row, 1, error);
}

bool report_groups(enum report_style style, const struct groups *groups, struct error *error)
{
    const size_t count = groups_count(groups);
    const struct group **sorted = groups_sorted(groups);
    struct row *rows = memory_resize(NULL, count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = (struct row){group_key(sorted[i]), estimate_sketch(&sorted[i]->sketch), false};
    free(sorted);
    const bool reported = report_rows(style, rows, count, error);
    free(rows);
    return reported;
}
