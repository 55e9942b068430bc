#include <config.h>

#include "ingest/skip_binary_lines.h"

#include "lines/split.h"

static void keep_earlier(struct flaw *first, uint64_t count, const struct flaw *flaw)
{
    if (count == 0 || flaw->line < first->line)
        *first = *flaw;
}

bool binary_lines_extract(struct extractor *extractor, const struct query *query,
                          struct record_text text, const struct chunk *chunk,
                          struct extraction *result)
{
    const struct text before = {chunk->text.data, min_size(chunk->binary_start, chunk->text.size)};
    const bool is_fatal = chunk->binary_count && query->request.strict;
    if (is_fatal)
        text.text = before;
    if (!extractor_run(extractor, text, result))
        return false;
    struct tally *tally = &result->tally;
    /* The extractor numbers only lines that it could skip itself. */
    if (query->field_count == 0 && query->request.line_rule == LINES_TEXT && chunk->text.size)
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
