#include <config.h>

#include "record/state.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "lines/split.h"

enum {
    LONG_TEXT = 512 * 1024
};

static struct json_endings find_json_endings(const struct selection *selection)
{
    struct json_endings endings = {0};
    for (size_t i = 0; i < selection->field_count; i++) {
        struct text path = buffer_text(&selection->fields[i].name);
        for (bool has_more = true; has_more;) {
            struct text key;
            has_more = text_split(&path, '.', &key);
            if (key.size && memchr(endings.bytes, key.data[key.size - 1], endings.count))
                continue;
            if (key.size == 0 || endings.count == JSON_ENDINGS_MAX)
                return (struct json_endings){0};
            endings.bytes[endings.count++] = key.data[key.size - 1];
        }
    }
    memset(endings.bytes + endings.count, endings.bytes[0], JSON_ENDINGS_MAX - endings.count);
    return endings;
}

struct scanner *scanner_new(const struct selection *selection, struct sink sink)
{
    struct scanner *scanner = memory_zeroed(1, sizeof *scanner);
    scanner->selection = selection;
    scanner->sink = sink;
    scanner->values = memory_zeroed(selection->field_count, sizeof *scanner->values);
    if (selection->format == RECORD_JSON)
        scanner->json_endings = find_json_endings(selection);
    for (size_t i = 0; selection->format == RECORD_LOG && i < LOG_FIELD_COUNT; i++)
        scanner->log_fields |= (uint32_t)selection->fields[i].is_used << i;
    return scanner;
}

static void free_buffers(struct scanner *scanner)
{
    buffer_free(&scanner->in_place.elements);
    buffer_free(&scanner->in_place.keys);
    buffer_free(&scanner->copied.elements);
    buffer_free(&scanner->copied.keys);
    buffer_free(&scanner->scratch);
    buffer_free(&scanner->csv_separators);
}

void scanner_free(struct scanner *scanner)
{
    free_buffers(scanner);
    free(scanner->values);
    free(scanner);
}

static uint64_t line_at(const struct scanner *scanner, size_t position)
{
    const enum line_rule rule = scanner->selection->line_rule;
    struct text before = {scanner->text.data, position};
    if (rule == LINES_TEXT)
        return KERNEL(count_lines)(before) + 1;
    uint64_t number = 1;
    for (struct text line; text_split(&before, line_terminator(rule), &line);)
        number++;
    return number;
}

bool scanner_fail(struct scanner *scanner, size_t position, const char *cause)
{
    scanner->result->failed_line = line_at(scanner, position);
    return error_set(&scanner->result->error, "%s", cause);
}

/* Records may be personal data and messages go to logs, so only a time is ever shown. */
static struct flaw describe(const struct scanner *scanner, struct span record, enum skip skip,
                            struct text detail)
{
    static const char *const wordings[][2] = {
        [SKIP_MALFORMED] = {"", ""},
        [SKIP_BAD_TIME] = {"cannot read the time '",
                           "'; times must be year-first (2026-11-03 14:05), as in an access log, "
                           "or epoch seconds"},
        [SKIP_LIST] = {"its field '", "' is an array of several values, and only one can be used"},
        [SKIP_LACKING] = {"it has no field '", "'"},
        [SKIP_EMPTY] = {"what -f chooses is empty", ""},
    };
    struct flaw flaw = {.line = line_at(scanner, record.start)};
    if (skip != SKIP_MALFORMED)
        detail.size = min_size(detail.size, 40);
    snprintf(flaw.cause, sizeof flaw.cause, "%s%.160s%s", wordings[skip][0],
             escape_shown(detail).string, wordings[skip][1]);
    return flaw;
}

/* Spreadsheets write an empty row as its separators. */
static bool is_empty_record(const struct scanner *scanner, struct text record)
{
    const char *filler = scanner->selection->format == RECORD_CSV ? " \t\",;|" : " \t\r";
    for (size_t i = 0; i < record.size; i++)
        if (!record.data[i] ||
            (record.data[i] != scanner->selection->delimiter && !strchr(filler, record.data[i])))
            return false;
    return true;
}

bool scanner_skip(struct scanner *scanner, struct span record, enum skip skip, struct text detail)
{
    struct tally *tally = &scanner->result->tally;
    if (is_empty_record(scanner, span_text(scanner->text.data, record))) {
        tally->records--;
        return true;
    }
    tally->unjudged += skip == SKIP_MALFORMED;
    if (tally->skipped++ == 0)
        tally->first_skipped = describe(scanner, record, skip, detail);
    if (skip != SKIP_LACKING && skip != SKIP_EMPTY && tally->malformed++ == 0)
        tally->first_malformed = describe(scanner, record, skip, detail);
    return !scanner->selection->strict ||
           scanner_fail(scanner, record.start, tally->first_skipped.cause);
}

static struct text padded(struct buffer *buffer)
{
    memset(buffer_reserve(buffer, TEXT_PADDING), 0, TEXT_PADDING);
    return buffer_text(buffer);
}

bool scanner_flush(struct scanner *scanner, struct pending *pending)
{
    struct batch *batch = &pending->batch;
    struct error *error = &scanner->result->error;
    batch->element_text = pending == &scanner->copied ? padded(&pending->elements) : scanner->text;
    if (scanner->selection->key.count)
        batch->key_text = padded(&pending->keys);

    bool taken = true;
    if ((pending->elements.size | pending->keys.size) > INT32_MAX)
        taken = error_set(error, "an element or a key is longer than 2 GiB");
    else if (batch->count)
        taken = scanner->sink.take(scanner->sink.context, batch, error);
    batch->count = pending->elements.size = pending->keys.size = 0;
    return taken;
}

static bool scan_whole_lines(struct scanner *scanner)
{
    struct line_cursor cursor = {scanner->text, scanner->selection->line_rule, .trim = true};
    struct batch *batch = &scanner->in_place.batch;
    while (cursor.position < cursor.text.size) {
        batch->count = KERNEL(split_lines)(&cursor, batch->elements);
        scanner->result->tally.records += batch->count;
        if (!scanner_flush(scanner, &scanner->in_place))
            return false;
    }
    return true;
}

/* Several periods may be taken from one field, and its times must not count twice. */
static void tally_times(struct scanner *scanner)
{
    struct time_tally *times = &scanner->result->tally.times;
    uint64_t most = 0;
    for (size_t i = 0; i < COUNT_OF(scanner->buckets); i++) {
        const struct time_tally *seen = &scanner->buckets[i].seen;
        most = seen->spelled_hours > most ? seen->spelled_hours : most;
        time_tally_add(times, seen);
        bucket_forget(&scanner->buckets[i]);
    }
    times->spelled_hours = most;
}

bool scanner_scan(struct scanner *scanner, const struct csv_layout *layout, struct text text,
                  bool is_start_of_input, struct scan_result *result)
{
    result->tally = (struct tally){0};
    result->failed_line = 0;
    scanner->text = text;
    scanner->result = result;
    if (text.size == 0 || scanner->selection->field_count == 0)
        return scan_whole_lines(scanner);

    const bool scanned =
        scanner->selection->format == RECORD_CSV
            ? KERNEL(scan_csv)(scanner, layout, is_start_of_input ? layout->data_start : 0)
            : KERNEL(scan_lines)(scanner);
    tally_times(scanner);
    /* A follower saves the records before the one that failed. */
    const bool flushed = scanner_flush(scanner, &scanner->in_place) &&
                         scanner_flush(scanner, &scanner->copied) && scanned;
    scanner->in_place.batch.count = scanner->copied.batch.count = 0;
    /* Or every thread would keep buffers the size of the longest record. */
    if (!flushed || text.size > LONG_TEXT)
        free_buffers(scanner);
    return flushed;
}
