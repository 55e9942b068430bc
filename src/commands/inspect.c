#include <config.h>

#include <stdlib.h>

#include "base/escape.h"
#include "commands/answer.h"
#include "commands/commands.h"
#include "hll/estimate.h"
#include "load/source.h"
#include "report/report.h"
#include "terminal/spool.h"

struct inspection {
    const struct options *options;
    const struct report_style *style;
    struct sketch sketch;
    struct buffer file; /* its name, escaped */
    struct buffer names;
    struct spool out; /* held back until every sketch has proved valid */
    bool has_described;
};

/* The names that the tag gives the key's columns; empty if it names none. */
static struct text list_names(struct buffer *names, const struct stream_item *stored)
{
    const struct schema *schema = schema_concat(stored->outer, stored->schema);
    names->size = 0;
    if (schema != schema_unnamed(schema_count(schema)))
        schema_append_labels(names, schema);
    return buffer_text(names);
}

static bool describe(void *context, const struct source_item *item, struct error *error)
{
    struct inspection *inspection = context;
    inspection->file.size = 0;
    escape_append(&inspection->file, text_of(item->name));
    if (!answer_settle(inspection->options, item->sketch, error))
        return false;
    const unsigned asked = inspection->options->precision;
    const unsigned precision =
        asked && asked < item->stored->precision ? asked : item->stored->precision;
    if (sketch_is_empty(item->sketch)) {
        sketch_free(item->sketch);
        *item->sketch = sketch_empty((struct sketch_description){.precision = precision});
    }
    struct description description = {
        .file = buffer_text(&inspection->file),
        .key = item->picked->key,
        .names = list_names(&inspection->names, item->stored),
        .bytes = item->stored->size,
        .is_first = !inspection->has_described,
        .format = sketch_format_name(item->stored->format),
        .precision = precision,
        .has_tag = item->stored->format == FORMAT_TAGGED,
        .tag = tag_spelling(item->stored->tag),
        .encoding = item->stored->encoding,
        .register_count = sketch_register_count(item->sketch),
        .estimate = estimate_sketch(item->sketch),
    };
    sketch_count_ranks(item->sketch, description.ranks);
    for (unsigned rank = 1; rank < RANK_COUNT; rank++) {
        if (description.ranks[rank] && !description.lowest_rank)
            description.lowest_rank = rank;
        if (description.ranks[rank])
            description.highest_rank = rank;
    }
    if (!report_check(item->picked->key, description.estimate, error))
        return false;

    inspection->style->append_description(&inspection->out.latest, &description);
    inspection->has_described = true;
    return spool_trim(&inspection->out, error);
}

static void append_registers(struct inspection *inspection)
{
    struct buffer *out = &inspection->out.latest;
    size_t count;
    uint32_t *entries = sketch_list(&inspection->sketch, &count);
    for (size_t i = 0; i < count; i++)
        inspection->style->append_register(out, entry_index(entries[i]), entry_rank(entries[i]));
    free(entries);
}

static enum status run(const struct options *options, struct error *error)
{
    struct inspection inspection = {options, .style = options->report.style};
    struct source_visitor visitor = answer_source(options, NULL);
    visitor.sketch = &inspection.sketch;
    visitor.visit = options->registers ? NULL : describe;
    visitor.context = &inspection;
    const bool valid = source_read(options->operands, options->operand_count, &visitor, error) &&
                       (!options->registers || answer_settle(options, &inspection.sketch, error));
    if (valid && options->registers)
        append_registers(&inspection);
    const bool done = valid && spool_print(&inspection.out, error);
    sketch_free(&inspection.sketch);
    buffer_free(&inspection.file);
    buffer_free(&inspection.names);
    spool_free(&inspection.out);
    return done ? STATUS_DONE : STATUS_FAILED;
}

const struct command inspect_command = {
    .name = "inspect",
    .id = COMMAND_INSPECT,
    .run = run,
    .operands = "[SKETCH...]",
    .summary = "Check sketches and show what they hold.",
    .examples = "  pfcli inspect readers.hyll\n"
                "  pfcli inspect --report=json days/*.hyll\n",
    .notes = STDIN_NOTE("SKETCH"),
};
