/* Counting the records that are skipped, and describing the first. */
#include <config.h>

#include "record/extractor_internal.h"

#include <stdio.h>

#include "base/escape.h"

enum {
    SHOWN_MAX = 40
};

uint64_t extractor_line_at(const struct extractor *extractor, size_t position)
{
    const enum line_rule rule = extractor->records.query->request.line_rule;
    struct text before = {extractor->input_text.data, position};
    if (rule == LINES_TEXT)
        return KERNEL(count_lines)(before) + 1;
    uint64_t number = 1;
    for (struct text line; text_split(&before, line_terminator(rule), &line);)
        number++;
    return number;
}

/* Spreadsheets write an empty row as its separators. */
static bool is_empty_record(const struct query *query, struct text record)
{
    for (size_t i = 0; i < record.size; i++) {
        const uint8_t byte = record.data[i];
        if (!byte ||
            !(is_blank(byte) || byte == query->delimiter || strchr(query->format->filler, byte)))
            return false;
    }
    return true;
}

static void keep_if_first(struct extractor *extractor, struct flaw *flaw, size_t *first,
                          struct span record, struct skip skip)
{
    const struct records *records = &extractor->records;
    const size_t origin = extractor_origin(extractor, record.start);
    if (origin >= *first)
        return;
    *first = origin;
    skip.shown.size = min_size(skip.shown.size, SHOWN_MAX);
    snprintf(flaw->cause, sizeof flaw->cause, "%s%.160s%s", skip.start,
             skip.end ? escape_shown(skip.shown).string : "", skip.end ? skip.end : "");
    struct record_request tried = records->query->request;
    if (!records->messages)
        tried.format = records->query->outermost;
    flaw->advice = format_advise(&tried, span_text(records->text.data, record));
}

void extractor_skip(struct extractor *extractor, struct span record, struct skip skip)
{
    const struct records *records = &extractor->records;
    struct tally *tally = records->tally;
    if (is_empty_record(records->query, span_text(records->text.data, record))) {
        tally->records--;
        return;
    }
    tally->skipped++;
    tally->malformed += skip.is_malformed;
    tally->partial += skip.is_partial;
    tally->unjudged += skip.is_unjudged;
    keep_if_first(extractor, &tally->first_skipped, &extractor->first_skipped, record, skip);
    if (skip.is_malformed)
        keep_if_first(extractor, &tally->first_malformed, &extractor->first_malformed, record,
                      skip);
}
