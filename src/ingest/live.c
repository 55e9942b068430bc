#include <config.h>

#include "ingest/live.h"

#include "lines/split.h"

static void keep_earlier(struct flaw *first, uint64_t count, const struct flaw *flaw)
{
    if (count == 0 || flaw->line < first->line)
        *first = *flaw;
}

bool live_scan(struct scanner *scanner, const struct csv_layout *layout, const struct chunk *chunk,
               struct scan_result *result)
{
    const struct selection *selection = layout->selection;
    const struct text before = {chunk->text.data, min_size(chunk->binary_start, chunk->text.size)};
    const bool is_fatal = chunk->binary_count && selection->strict;
    struct text text = is_fatal ? before : chunk->text;
    if (chunk->is_first && text.size < layout->data_start)
        text.size = 0;
    if (!scanner_scan(scanner, layout, text, chunk->is_first, result))
        return false;
    struct tally *tally = &result->tally;
    /* The scanner numbers only lines that it could skip itself. */
    if (selection->field_count == 0 && selection->line_rule == LINES_TEXT && chunk->text.size)
        tally->lines = KERNEL(count_lines)(chunk->text);
    if (chunk->binary_count == 0)
        return true;

    const struct flaw flaw = {
        .line = (before.size ? KERNEL(count_lines)(before) : 0) + 1,
        .cause = "it has binary data (a NUL); for NUL-terminated records use -z",
    };
    keep_earlier(&tally->first_skipped, tally->skipped, &flaw);
    keep_earlier(&tally->first_malformed, tally->malformed, &flaw);
    tally->records += chunk->binary_count;
    tally->skipped += chunk->binary_count;
    tally->malformed += chunk->binary_count;
    if (!is_fatal)
        return !chunk->precedes_noise ||
               error_set(&result->error, "binary data fills many lines, as when a compressed file "
                                         "is joined to the text; add that without --every");
    result->failed_line = flaw.line;
    return error_set(&result->error, "%s", flaw.cause);
}
