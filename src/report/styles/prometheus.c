/* --report=prometheus: gauges in the text format that a textfile collector reads. */
#include <config.h>

#include "report/style.h"
#include "terminal/output.h"

/* Prometheus sets the first two itself, and keeps the others for histograms and summaries. */
static const char *const reserved_labels[] = {"job", "instance", "le", "quantile"};

static bool is_reserved(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(reserved_labels); i++)
        if (strcmp(name, reserved_labels[i]) == 0)
            return true;
    return strncmp(name, "__", 2) == 0;
}

static void make_label_name(struct buffer *name, const struct table *table)
{
    (void)table;
    bool has_letter = false;
    for (size_t i = 0; i < name->size; i++) {
        if (is_alpha(name->data[i]))
            has_letter = true;
        else if (!is_digit(name->data[i]))
            name->data[i] = '_';
    }
    if (!has_letter) {
        name->size = 0;
    } else if (is_digit(name->data[0]) || is_reserved(buffer_string(name))) {
        struct buffer prefixed = {0};
        buffer_append(&prefixed, text_of("key_"));
        buffer_append(&prefixed, buffer_text(name));
        buffer_free(name);
        *name = prefixed;
    }
}

/* The suffix is NULL for the gauge of the estimates. */
static void append_name(struct buffer *out, const char *metric, const char *suffix)
{
    buffer_append(out, text_of(metric));
    if (suffix) {
        buffer_push(out, '_');
        buffer_append(out, text_of(suffix));
    }
}

static void append_declaration(struct buffer *out, const char *metric, const char *suffix)
{
    buffer_append(out, text_of("# HELP "));
    append_name(out, metric, suffix);
    buffer_append(out, text_of(suffix ? " Goes with " : " Distinct elements, counted by "));
    buffer_append(out, text_of(suffix ? metric : "pfcli"));
    buffer_append(out, text_of(".\n# TYPE "));
    append_name(out, metric, suffix);
    buffer_append(out, text_of(" gauge\n"));
}

/* A column has no control characters, so it is quoted just as in JSON. */
static void append_labels(struct buffer *out, const struct headings *headings, struct text label,
                          size_t width)
{
    for (size_t column = 0; column < headings->count; column++) {
        struct text value;
        text_split(&label, '\t', &value);
        buffer_push(out, column ? ',' : '{');
        buffer_append(out, buffer_text(&headings->names[column]));
        buffer_push(out, '=');
        table_append_quoted(out, value);
    }
    if (width) {
        buffer_push(out, headings->count ? ',' : '{');
        buffer_append(out, text_of("window=\""));
        output_append_number(out, width);
        buffer_push(out, '"');
    }
    buffer_append(out, text_of(headings->count || width ? "} " : " "));
}

static void append_table(struct buffer *out, const struct table *table)
{
    struct headings headings = table_make_headings(table, make_label_name);
    for (size_t column = 0; column <= table->extra_count; column++) {
        const char *suffix = column ? table->extras[column - 1].name : NULL;
        append_declaration(out, table->metric, suffix);
        for (size_t i = 0; i < table->row_count; i++) {
            append_name(out, table->metric, suffix);
            append_labels(out, &headings, table->rows[i].label, table_row_width(table, i));
            table_append_number(out, table, i, column);
            buffer_push(out, '\n');
            output_drain_if_long(out);
        }
    }
    table_free_headings(&headings);
}

static void append_comparison(struct buffer *out, const struct comparison *comparison)
{
    append_table(out, &(struct table){"part", comparison->parts, COMPARISON_PARTS,
                                      .metric = comparison->metric});
    append_declaration(out, comparison->metric, "jaccard");
    append_name(out, comparison->metric, "jaccard ");
    buffer_append(out, text_of(comparison->jaccard));
    buffer_push(out, '\n');
}

const struct report_style prometheus_style = {
    .name = "prometheus",
    .default_metric = "pfcli_distinct",
    .needs_unique_labels = true,
    .append_table = append_table,
    .append_comparison = append_comparison,
};
