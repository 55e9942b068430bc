#include <config.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "commands/commands.h"
#include "hll/estimate.h"
#include "load/source.h"
#include "report/chart.h"
#include "report/json.h"
#include "report/output.h"
#include "report/spool.h"

struct inspection {
    enum report_style style;
    struct sketch sketch;
    struct buffer file; /* its name, escaped */
    struct spool out;   /* held back until every sketch has proved valid */
    bool has_described;
};

struct findings {
    struct text file;
    const struct source_item *item;
    const char *format;
    const char *encoding;
    uint32_t ranks[RANK_COUNT];
    unsigned lowest_rank; /* of the registers in use */
    unsigned highest_rank;
    uint32_t register_count;
    struct estimate estimate;
};

static void append_json(struct buffer *out, const struct findings *findings)
{
    struct json json = json_begin(out);
    json_string(&json, "file", findings->file);
    if (findings->item->key.size)
        json_string(&json, "key", findings->item->key);
    json_string(&json, "format", text_of(findings->format));
    json_string(&json, "encoding", text_of(findings->encoding));
    json_number(&json, "bytes", findings->item->size);
    json_number(&json, "registers", findings->register_count - findings->ranks[0]);
    report_estimate_json(&json, findings->estimate);
    json_member(&json, "ranks");
    for (unsigned rank = 0; rank <= findings->highest_rank; rank++) {
        buffer_push(out, rank ? ',' : '[');
        output_append_number(out, findings->ranks[rank]);
    }
    buffer_push(out, ']');
    json_end(&json);
}

static void append_rank_chart(struct buffer *out, const struct findings *findings)
{
    char labels[RANK_COUNT][sizeof "rank 4294967295"];
    struct row rows[RANK_COUNT] = {0};
    size_t count = 0;
    for (unsigned rank = findings->lowest_rank; rank <= findings->highest_rank; rank++, count++) {
        snprintf(labels[count], sizeof labels[count], "rank %2u", rank);
        rows[count] =
            (struct row){text_of(labels[count]), estimate_exact(findings->ranks[rank]), false};
    }
    const struct chart chart = chart_plan(rows, count);
    for (size_t i = 0; i < count; i++)
        chart_append_row(out, &chart, &rows[i]);
}

static void append_text(struct buffer *out, const struct findings *findings)
{
    buffer_append(out, text_of("file       "));
    buffer_append(out, findings->file);
    if (findings->item->key.size) {
        buffer_append(out, text_of("\nkey        "));
        buffer_append(out, findings->item->key);
    }
    char facts[256];
    snprintf(facts, sizeof facts,
             "\nformat     %s"
             "\nencoding   %s"
             "\nbytes      %zu"
             "\nregisters  %" PRIu32 " of %" PRIu32 " in use"
             "\nestimate   %" PRIu64 " (95%%: %" PRIu64 " to %" PRIu64 ")\n",
             findings->format, findings->encoding, findings->item->size,
             findings->register_count - findings->ranks[0], findings->register_count,
             findings->estimate.count, findings->estimate.low, findings->estimate.high);
    buffer_append(out, text_of(facts));
    if (findings->highest_rank)
        append_rank_chart(out, findings);
}

static bool describe(void *context, const struct source_item *item, struct error *error)
{
    struct inspection *inspection = context;
    inspection->file.size = 0;
    escape_append(&inspection->file, text_of(item->name));
    struct findings findings = {
        .file = buffer_text(&inspection->file),
        .item = item,
        .format = item->format == FORMAT_REDIS ? "redis" : "ascii",
        .encoding = item->dense ? "dense" : "sparse",
        .register_count = sketch_register_count(&inspection->sketch),
        .estimate = estimate_sketch(&inspection->sketch),
    };
    sketch_count_ranks(&inspection->sketch, findings.ranks);
    sketch_free(&inspection->sketch);
    for (unsigned rank = 1; rank < RANK_COUNT; rank++) {
        if (findings.ranks[rank] && !findings.lowest_rank)
            findings.lowest_rank = rank;
        if (findings.ranks[rank])
            findings.highest_rank = rank;
    }
    if (!report_check(item->key, findings.estimate, error))
        return error_file(error, item->name, "%s", error->message);

    struct buffer *out = &inspection->out.latest;
    if (inspection->style == REPORT_JSON) {
        append_json(out, &findings);
    } else {
        if (inspection->has_described)
            buffer_push(out, '\n');
        append_text(out, &findings);
    }
    inspection->has_described = true;
    return spool_trim(&inspection->out, error);
}

static void append_registers(struct inspection *inspection)
{
    struct buffer *out = &inspection->out.latest;
    size_t count;
    uint32_t *entries = sketch_list(&inspection->sketch, &count);
    for (size_t i = 0; i < count; i++) {
        if (inspection->style == REPORT_JSON) {
            struct json json = json_begin(out);
            json_number(&json, "index", entry_index(entries[i]));
            json_number(&json, "rank", entry_rank(entries[i]));
            json_end(&json);
        } else {
            output_append_number(out, entry_index(entries[i]));
            buffer_push(out, '\t');
            output_append_number(out, entry_rank(entries[i]));
            buffer_push(out, '\n');
        }
    }
    free(entries);
}

enum status command_inspect(const struct options *options, struct error *error)
{
    struct inspection inspection = {.style = options->report};
    struct source_visitor visitor = {
        .sketch = &inspection.sketch,
        .visit = options->registers ? NULL : describe,
        .context = &inspection,
        .threads = options->threads,
    };
    const bool valid = source_read(options->operands, options->operand_count, &visitor, error);
    if (valid && options->registers)
        append_registers(&inspection);
    const bool done = valid && spool_print(&inspection.out, error);
    sketch_free(&inspection.sketch);
    buffer_free(&inspection.file);
    spool_free(&inspection.out);
    return done ? STATUS_DONE : STATUS_FAILED;
}
