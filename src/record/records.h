/* A format's view of one thread: the text to scan, and a batch of records to fill. */
#ifndef PFCLI_RECORD_RECORDS_H
#define PFCLI_RECORD_RECORDS_H

#include "base/arena.h"
#include "lines/split.h"
#include "record/query.h"
#include "record/tally.h"
#include "simd/bits.h"

enum {
    RECORDS_MAX = 512
};

/* A value is trimmed and padded. Its data is NULL if the record lacks the field, or this if the
   record has several values there. */
extern const uint8_t value_of_several[TEXT_PADDING];

struct records {
    const struct query *query;
    struct text text;   /* padded; ends with a record */
    struct text layout; /* what the format's boundaries said about this text */
    const void *input;  /* the format's states */
    void *thread;
    struct tally *tally; /* the format counts its lines and records */

    size_t capacity; /* at most RECORDS_MAX */
    size_t width;    /* record i has its values from i * width on, by field */
    struct text *values;
    struct span spans[RECORDS_MAX];
    struct arena arena; /* for values that are not spelled as in the text */
    bool has_several;   /* set by a format that uses value_of_several */
};

/* Takes the first `count` records, and empties the batch. Returns whether the scan goes on. */
bool records_submit(struct records *records, size_t count);

/* Skips a record that was counted but will not be submitted. */
void records_skip_malformed(struct records *records, struct span record, const char *cause);

/* Ends the scan. Earlier records must have been submitted. Returns false. */
bool records_fail(struct records *records, size_t position, const char *cause);

/* Sets every field's value, and returns NULL or how the line is malformed. */
typedef const char *line_splitter(void *context, struct span line, struct text *values);

/* The whole loop of a format whose records are lines. It is inlined, and the splitter with it. */
static ALWAYS_INLINE bool records_from_lines(struct records *records, bool trim,
                                             line_splitter *split, void *context)
{
    const enum line_rule rule = records->query->request.line_rule;
    const size_t width = records->width;
    struct line_cursor cursor = {records->text, rule, .trim = trim};
    struct span lines[BATCH_ROOM];
    size_t line_count = 0;
    size_t line_bytes = 0;
    for (size_t next = 0, found = 0; next < found || cursor.position < cursor.text.size;) {
        if (next == found) {
            next = 0;
            found = KERNEL(split_lines)(&cursor, lines);
            line_count += found;
            records->tally->records += found;
        }
        struct text *values = records->values;
        size_t count = 0;
        for (const size_t end = min_size(found, next + records->capacity); next < end; next++) {
            const struct span line = lines[next];
            line_bytes += line.end - line.start;
            const char *flaw = split(context, line, values);
            if (UNLIKELY(flaw)) {
                records_skip_malformed(records, line, flaw);
            } else {
                records->spans[count++] = line;
                values += width;
            }
        }
        if (!records_submit(records, count))
            return false;
    }
    /* Most text has one byte between any two lines, and then needs no pass to count them. */
    const bool are_counted = rule != LINES_TEXT || line_bytes + line_count == cursor.text.size;
    records->tally->lines = are_counted ? line_count : KERNEL(count_lines)(cursor.text);
    return true;
}

#endif
