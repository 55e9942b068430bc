/* --report=json: one object on each line. */
#include <config.h>

#include <stdio.h>

#include "report/style.h"
#include "terminal/output.h"

/* A flat object that is being written. */
struct json {
    struct buffer *out;
    bool has_members;
};

static struct json json_begin(struct buffer *out)
{
    buffer_push(out, '{');
    return (struct json){out, false};
}

static void json_end(struct json *json)
{
    buffer_append(json->out, text_of("}\n"));
}

/* The name needs no escaping. The caller appends the value to the buffer that is returned. */
static struct buffer *json_member(struct json *json, const char *name)
{
    if (json->has_members)
        buffer_push(json->out, ',');
    json->has_members = true;
    buffer_push(json->out, '"');
    buffer_append(json->out, text_of(name));
    buffer_append(json->out, text_of("\":"));
    return json->out;
}

static void json_number(struct json *json, const char *name, uint64_t number)
{
    output_append_number(json_member(json, name), number);
}

static void json_string(struct json *json, const char *name, struct text value)
{
    table_append_quoted(json_member(json, name), value);
}

static void add_exact(struct json *json, bool is_exact)
{
    buffer_append(json_member(json, "exact"), text_of(is_exact ? "true" : "false"));
}

static void add_estimate(struct json *json, struct estimate estimate)
{
    json_number(json, "estimate", estimate.count);
    json_number(json, "low", estimate.low);
    json_number(json, "high", estimate.high);
    add_exact(json, estimate.is_exact);
}

static void add_keys(struct json *json, struct text key, size_t columns)
{
    struct buffer *out = json_member(json, "keys");
    for (size_t i = 0; i < columns; i++) {
        struct text column;
        text_split(&key, '\t', &column);
        buffer_push(out, i ? ',' : '[');
        table_append_quoted(out, column);
    }
    buffer_push(out, ']');
}

static void add_bound(struct json *json, const char *name, const char *side, uint64_t bound)
{
    char member[64];
    snprintf(member, sizeof member, "%s_%s", name, side);
    json_number(json, member, bound);
}

static void add_extra(struct json *json, const struct table *table, size_t row, size_t index)
{
    const struct extra_column *extra = &table->extras[index];
    table_append_number(json_member(json, extra->name), table, row, index + 1);
    if (extra->estimates) {
        const struct estimate estimate = extra->estimates[table_extra_index(table, row)];
        add_bound(json, extra->name, "low", estimate.low);
        add_bound(json, extra->name, "high", estimate.high);
    }
}

static void append_table(struct buffer *out, const struct table *table)
{
    for (size_t i = 0; i < table->row_count; i++) {
        const struct row *row = &table->rows[i];
        struct json json = json_begin(out);
        struct text label = row->label;
        if (table->has_fields)
            label.size = (size_t)(text_find_last(label, '\t') - label.data);
        if (label.size)
            json_string(&json, table->label_name, label);
        if (table->key_columns)
            add_keys(&json, label, table->key_columns);
        if (table->has_fields)
            json_string(&json, "field", text_after(row->label, label.size + 1));
        if (table_row_width(table, i))
            json_number(&json, "window", table_row_width(table, i));
        add_estimate(&json, row->estimate);
        for (size_t extra = 0; extra < table->extra_count; extra++)
            add_extra(&json, table, i, extra);
        json_end(&json);
        output_drain_if_long(out);
    }
}

static void append_comparison(struct buffer *out, const struct comparison *comparison)
{
    struct json json = json_begin(out);
    for (size_t i = 0; i < COMPARISON_PARTS; i++) {
        const struct row *part = &comparison->parts[i];
        json_number(&json, (const char *)part->label.data, part->estimate.count);
    }
    buffer_append(json_member(&json, "jaccard"), text_of(comparison->jaccard));
    add_exact(&json, comparison->is_exact);
    json_end(&json);
}

static void append_description(struct buffer *out, const struct description *description)
{
    struct json json = json_begin(out);
    json_string(&json, "file", description->file);
    if (description->key.size)
        json_string(&json, "key", description->key);
    if (description->names.size)
        json_string(&json, "names", description->names);
    json_string(&json, "format", text_of(description->format));
    json_string(&json, "encoding", text_of(description->encoding));
    if (description->has_tag) {
        json_string(&json, "tag", description->tag);
        if (description->precision == PRECISION_EXACT)
            json_string(&json, "precision", text_of("exact"));
        else
            json_number(&json, "precision", description->precision);
    }
    json_number(&json, "bytes", description->bytes);
    json_number(&json, "registers", description->register_count - description->ranks[0]);
    add_estimate(&json, description->estimate);
    json_member(&json, "ranks");
    for (unsigned rank = 0; rank <= description->highest_rank; rank++) {
        buffer_push(out, rank ? ',' : '[');
        output_append_number(out, description->ranks[rank]);
    }
    buffer_push(out, ']');
    json_end(&json);
}

static void append_register(struct buffer *out, uint32_t index, uint32_t rank)
{
    struct json json = json_begin(out);
    json_number(&json, "index", index);
    json_number(&json, "rank", rank);
    json_end(&json);
}

const struct report_style json_style = {
    .name = "json",
    .has_intervals = true,
    .append_table = append_table,
    .append_comparison = append_comparison,
    .append_description = append_description,
    .append_register = append_register,
};
