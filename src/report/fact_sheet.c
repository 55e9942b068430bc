#include <config.h>

#include "report/fact_sheet.h"

#include <inttypes.h>
#include <stdio.h>

#include "report/bars.h"

static void append_rank_chart(struct buffer *out, const struct description *description)
{
    char labels[RANK_COUNT][sizeof "rank 4294967295"];
    struct row rows[RANK_COUNT] = {0};
    size_t count = 0;
    for (unsigned rank = description->lowest_rank; rank <= description->highest_rank;
         rank++, count++) {
        snprintf(labels[count], sizeof labels[count], "rank %2u", rank);
        rows[count] =
            (struct row){text_of(labels[count]), estimate_exact(description->ranks[rank])};
    }
    const struct table table = {.rows = rows, .row_count = count};
    const struct bars bars = bars_plan(&table);
    for (size_t i = 0; i < count; i++)
        bars_append_row(out, &bars, i);
}

void fact_sheet_append(struct buffer *out, const struct description *description)
{
    if (!description->is_first)
        buffer_push(out, '\n');
    buffer_append(out, text_of("file       "));
    buffer_append(out, description->file);
    if (description->key.size) {
        buffer_append(out, text_of("\nkey        "));
        buffer_append(out, description->key);
    }
    if (description->names.size) {
        buffer_append(out, text_of("\nnames      "));
        buffer_append(out, description->names);
    }
    char facts[256];
    snprintf(facts, sizeof facts, "\nformat     %s\nencoding   %s", description->format,
             description->encoding);
    buffer_append(out, text_of(facts));
    if (description->has_tag) {
        buffer_append(out, text_of("\ntag        "));
        buffer_append(out, description->tag.size ? description->tag : text_of("-"));
        snprintf(facts, sizeof facts, "\nprecision  %u", description->precision);
        buffer_append(
            out, text_of(description->precision == PRECISION_EXACT ? "\nprecision  exact" : facts));
    }
    const struct estimate estimate = description->estimate;
    snprintf(facts, sizeof facts,
             "\nbytes      %zu"
             "\nregisters  %" PRIu32 " of %" PRIu32 " in use"
             "\nestimate   %" PRIu64,
             description->bytes, description->register_count - description->ranks[0],
             description->register_count, estimate.count);
    buffer_append(out, text_of(facts));
    snprintf(facts, sizeof facts, " (95%%: %" PRIu64 " to %" PRIu64 ")\n", estimate.low,
             estimate.high);
    buffer_append(out, text_of(estimate.is_exact && estimate.count ? " (exact)\n" : facts));
    if (description->highest_rank)
        append_rank_chart(out, description);
}
