#include <config.h>

#include <stdio.h>

#include "commands/commands.h"
#include "hll/estimate.h"
#include "hll/overlap.h"
#include "load/source.h"
#include "report/json.h"
#include "report/output.h"
#include "report/report.h"

static bool read_operand(const char *name, unsigned threads, struct sketch *sketch,
                         struct error *error)
{
    struct source_visitor visitor = {.sketch = sketch, .threads = threads};
    if (!source_read(&name, 1, &visitor, error))
        return false;
    return report_check((struct text){0}, estimate_sketch(sketch), error) ||
           error_file(error, name, "%s", error->message);
}

static bool report_overlap(enum report_style style, const struct overlap *overlap,
                           struct error *error)
{
    const struct {
        const char *name;
        uint64_t size;
    } parts[] = {
        {"a", overlap->a.count},          {"b", overlap->b.count},
        {"union", overlap->either.count}, {"both", overlap->both.count},
        {"both_low", overlap->both.low},  {"both_high", overlap->both.high},
        {"only_a", overlap->only_a},      {"only_b", overlap->only_b},
    };
    char jaccard[sizeof "0.000000"];
    snprintf(jaccard, sizeof jaccard, "%.6f", overlap->jaccard);

    if (style == REPORT_JSON) {
        struct buffer out = {0};
        struct json json = json_begin(&out);
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            json_number(&json, parts[i].name, parts[i].size);
        buffer_append(json_member(&json, "jaccard"), text_of(jaccard));
        json_end(&json);
        output_drain(&out);
        buffer_free(&out);
        return true;
    }

    struct row rows[COUNT_OF(parts)];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        rows[i] = (struct row){text_of(parts[i].name), estimate_exact(parts[i].size), false};
    if (!report_rows(style, rows, COUNT_OF(rows), error))
        return false;
    printf("jaccard%s%s\n", style == REPORT_CHART ? "    " : "\t", jaccard);
    return true;
}

enum status command_compare(const struct options *options, struct error *error)
{
    struct sketch a = {0};
    struct sketch b = {0};
    bool done = read_operand(options->operands[0], options->threads, &a, error) &&
                read_operand(options->operands[1], options->threads, &b, error);
    if (done) {
        struct overlap overlap;
        done = overlap_estimate(&a, &b, &overlap, error) &&
               report_check(text_of("union"), overlap.either, error) &&
               report_overlap(options->report, &overlap, error);
    }
    sketch_free(&a);
    sketch_free(&b);
    return done ? STATUS_DONE : STATUS_FAILED;
}
