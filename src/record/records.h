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
    struct text text;  /* padded; ends with a record */
    struct text notes; /* of this text; see lines/chunk_boundaries.h */
    const void *input; /* the format's states */
    void *thread;
    size_t input_index;
    struct found_columns *found;     /* if fields are counted apart */
    const struct messages *messages; /* while the format reads an envelope's, in place of lines */
    struct tally *tally;             /* the format counts its lines and records */

    size_t capacity; /* at most RECORDS_MAX */
    size_t width;    /* record i has its values from i * width on, by field */
    struct text *values;
    struct span spans[RECORDS_MAX + 1]; /* spans[capacity] is the extractor's spare */
    struct arena arena;                 /* for values that are not spelled as in the text */
    bool has_gaps;                      /* left by records_reject() */
    bool has_several;                   /* set by a format that uses value_of_several */
};

static inline struct text *values_of(const struct records *records, size_t record)
{
    return records->values + record * records->width;
}

/* Returns false unless the value is spelled so in the text. */
static ALWAYS_INLINE bool find_in_text(struct text text, struct text value, struct span *span)
{
    const uintptr_t offset = (uintptr_t)value.data - (uintptr_t)text.data;
    *span = (struct span){(uint32_t)offset, (uint32_t)(offset + value.size)};
    return offset < text.size;
}

/* Takes the first `count` records, and empties the batch. Returns whether the scan goes on. */
bool records_submit(struct records *records, size_t count);

/* Skips a record that was counted but will not be submitted, unless a filter that needs none of
   the format's fields leaves it out. */
void records_skip_malformed(struct records *records, struct span record, const char *cause);

/* Ends the scan. Earlier records must have been submitted. Returns false. */
bool records_fail(struct records *records, size_t position, const char *cause);

/* Skips a record of the batch as malformed, and leaves a gap in its place. */
void records_reject(struct records *records, size_t record, const char *cause);

/* Spares a pass to count a text's lines: if the lines that were seen, with their ends, add up to
   the text's size, then it has no others, such as empty ones. */
struct line_census {
    size_t lines;
    size_t bytes; /* of those lines, with their ends */
};

static ALWAYS_INLINE void census_add(struct line_census *census, const uint8_t *text,
                                     struct span line)
{
    census->lines++;
    census->bytes += line.end - line.start + 1U + (memcmp(text + line.end, "\r\n", 2) == 0);
}

/* After a last CR, the LF that census_add() saw may have been padding. */
static inline size_t census_lines(struct line_census census, struct text text)
{
    const bool is_complete = census.bytes == text.size && text.data[text.size - 1] != '\r';
    return is_complete ? census.lines : KERNEL(count_lines)(text);
}

/* Returns whether the scan goes on. */
typedef bool lines_taker(void *context, struct records *records, const struct span *lines,
                         size_t count);

/* Passes the text's lines in batches, and tallies them. Within an envelope, passes its messages. */
bool records_walk_lines(struct records *records, bool trim, lines_taker *take, void *context);

/* Sets every field's value for the first `count` lines in records->spans, or rejects them.

   Each search in a line must wait for the one before it. A splitter that takes one step in all
   lines, and then the next, lets the processor work on several lines at once. */
typedef void lines_splitter(void *context, struct records *records, size_t count);

/* The whole loop of a format whose records are lines. */
bool records_from_lines(struct records *records, bool trim, lines_splitter *split, void *context);

#endif
