/* What the files that make up an extractor share. A batch of records passes through the steps, is
   joined into elements and keys, and goes to the sink. */
#ifndef PFCLI_RECORD_EXTRACTOR_INTERNAL_H
#define PFCLI_RECORD_EXTRACTOR_INTERNAL_H

#include "record/extractor.h"
#include "record/records.h"

/* An element batch in the making. */
struct pending {
    struct element_batch batch;
    struct buffer elements; /* stays empty if they are spans of the input */
    struct buffer keys;
};

/* The cause is `start`, then as much of `shown` as is useful, and `end`. */
struct skip {
    const char *start;
    struct text shown;
    const char *end;
    bool is_malformed;
    bool is_unjudged; /* the filters could not look at the record */
    bool is_partial;  /* fields are counted apart, and the record's others still count */
};

struct extractor {
    struct records records; /* first, so that it leads back here */
    struct sink sink;
    struct extraction *result;
    struct modifier_use *uses; /* by step */
    struct matcher *matcher;   /* if the query has a regex */
    bool has_failed;           /* in a step, which has dropped the records from there on */

    /* The records of the batch that no step has dropped, in order. */
    uint16_t live[RECORDS_MAX];
    size_t live_count;

    /* By record, its first value that a step could not read; `start` is NULL if there is none. The
       record stays live for now, since a later filter may leave it out anyway. */
    struct skip unread[RECORDS_MAX];
    bool has_unread;

    /* Steps find flaws out of order. These are where the earliest records in the tally start. */
    size_t first_skipped;
    size_t first_malformed;

    struct pending in_place;
    struct pending copied;
};

void extractor_skip(struct extractor *extractor, struct span record, struct skip skip);

/* The line, from 1, of a position in the text. */
uint64_t extractor_line_at(const struct extractor *extractor, size_t position);

/* Gives the batch to the sink, and empties it. */
bool extractor_flush(struct extractor *extractor, struct pending *pending);

/* Returns false unless the value is spelled so in the text. */
static ALWAYS_INLINE bool find_in_text(struct text text, struct text value, struct span *span)
{
    const uintptr_t offset = (uintptr_t)value.data - (uintptr_t)text.data;
    *span = (struct span){(uint32_t)offset, (uint32_t)(offset + value.size)};
    return offset < text.size;
}

/* Gives the live records' values to the sink, a column at a time. */
bool extractor_take_columns(struct extractor *extractor);

/* Runs the query's steps on the live records. */
void run_steps(struct extractor *extractor);

/* Adds the elements and keys of the live records to the pending batches. */
bool join_elements(struct extractor *extractor);
KERNEL_VARIANTS(join_elements);

#endif
