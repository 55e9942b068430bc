/* Records that cannot be used: counting those that are skipped, describing the first, and ending
   the scan at one that is fatal. */
#include <config.h>

#include "record/extractor_internal.h"

#include <assert.h>
#include <stdio.h>

#include "base/escape.h"

enum {
    SHOWN_MAX = 40
};

/* From a position in records.text to one on the same line of input_text. */
static size_t input_position(struct extractor *extractor, size_t position)
{
    const struct messages *messages = extractor->records.messages;
    return messages ? messages->origins[extractor_message_at(extractor, position)] : position;
}

/* The line, from 1, of a position in input_text. */
static uint64_t line_at(const struct extractor *extractor, size_t position)
{
    const enum line_rule rule = extractor->records.query->request.line_rule;
    const struct text before = {extractor->input_text.data, position};
    if (rule == LINES_TEXT)
        return KERNEL(count_lines)(before) + 1;
    return text_count(before, line_terminator(rule)) + 1;
}

/* Spreadsheets write an empty row as its separators. */
static bool is_empty_record(const struct query *query, struct text record)
{
    for (size_t i = 0; i < record.size; i++) {
        const uint8_t byte = record.data[i];
        if (!is_blank(byte) && !(query->has_delimiter && byte == query->delimiter) &&
            !is_among(byte, query->format->filler))
            return false;
    }
    return true;
}

/* Describes the flaw, unless an earlier record has been described. */
static void keep_if_first(struct extractor *extractor, struct flaw *flaw, size_t *first,
                          struct span record, struct skip skip)
{
    const struct records *records = &extractor->records;
    const size_t position = input_position(extractor, record.start);
    if (position >= *first)
        return;
    *first = position;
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

void records_skip_malformed(struct records *records, struct span record, const char *cause)
{
    struct extractor *extractor = extractor_of(records);
    if (extractor_filters_out(extractor, record))
        records->tally->foreign++;
    else
        extractor_skip(extractor, record,
                       (struct skip){cause, .is_malformed = true, .is_unjudged = true});
}

void records_reject(struct records *records, size_t record, const char *cause)
{
    assert(record < records->capacity);
    records_skip_malformed(records, records->spans[record], cause);
    records->spans[record] = (struct span){REJECTED, REJECTED};
    records->has_gaps = true;
}

static bool fail_at(struct extractor *extractor, size_t position, const char *cause)
{
    extractor->result->failed_line = line_at(extractor, position);
    return error_set(&extractor->result->error, "%s", cause);
}

bool records_fail(struct records *records, size_t position, const char *cause)
{
    struct extractor *extractor = extractor_of(records);
    return fail_at(extractor, input_position(extractor, position), cause);
}

bool extractor_fail_strictly(struct extractor *extractor)
{
    struct records *records = &extractor->records;
    while (extractor->live_count &&
           input_position(extractor,
                          records->spans[extractor->live[extractor->live_count - 1]].start) >
               extractor->first_skipped)
        extractor->live_count--;
    records->tally->skipped = 1;
    records->tally->malformed = extractor->first_malformed == extractor->first_skipped;
    records->tally->unjudged = records->tally->partial = 0;
    return KERNEL(extractor_join)(extractor) &&
           fail_at(extractor, extractor->first_skipped, records->tally->first_skipped.cause);
}

void extractor_number_flaws(struct extractor *extractor)
{
    struct tally *tally = extractor->records.tally;
    if (tally->skipped)
        tally->first_skipped.line = line_at(extractor, extractor->first_skipped);
    if (tally->malformed)
        tally->first_malformed.line = line_at(extractor, extractor->first_malformed);
}
