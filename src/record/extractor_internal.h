/* What the files that make up an extractor share. A batch of records passes through the steps, is
   joined into elements and keys, and goes to the sink. */
#ifndef PFCLI_RECORD_EXTRACTOR_INTERNAL_H
#define PFCLI_RECORD_EXTRACTOR_INTERNAL_H

#include "record/extractor.h"
#include "record/messages.h"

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
    struct text input_text; /* records.text may be an envelope's copies instead */
    const struct text *name_values;
    struct messages *messages; /* if there is an envelope */
    size_t last_message;       /* that was looked up */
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
    struct skip unread[RECORDS_MAX + 1];
    bool has_unread;

    /* Steps find flaws out of order. These are where the earliest records in the tally start,
       in input_text. */
    size_t first_skipped;
    size_t first_malformed;

    struct pending in_place;
    struct pending copied;
};

static inline struct extractor *extractor_of(struct records *records)
{
    return (struct extractor *)records;
}

/* The message that holds a position in records.text. A format may make several records of one. */
static inline size_t extractor_message_at(struct extractor *extractor, size_t position)
{
    const struct messages *messages = extractor->records.messages;
    size_t at = extractor->last_message;
    while (at + 1 < messages->count && messages->spans[at + 1].start <= position)
        at++;
    while (at && messages->spans[at].start > position)
        at--;
    return extractor->last_message = at;
}

/* From a position in records.text to one on the same line of input_text. */
static inline size_t extractor_origin(struct extractor *extractor, size_t position)
{
    const struct messages *messages = extractor->records.messages;
    return messages ? messages->origins[extractor_message_at(extractor, position)] : position;
}

/* Fills the live records' slots for the outer fields. */
void extractor_fill_outer(struct extractor *extractor);

/* For a record that the format cannot read: whether a filter leaves it out all the same. */
bool extractor_filters_out(struct extractor *extractor, struct span record);

void extractor_skip(struct extractor *extractor, struct span record, struct skip skip);

/* The line, from 1, of a position in input_text. */
uint64_t extractor_line_at(const struct extractor *extractor, size_t position);

/* Gives the batch to the sink, and empties it. */
bool extractor_flush(struct extractor *extractor, struct pending *pending);

/* Gives the live records' values to the sink, a column at a time. */
bool extractor_take_columns(struct extractor *extractor);

/* Runs the query's steps on the live records. */
void run_steps(struct extractor *extractor);

/* Adds the elements and keys of the live records to the pending batches. */
bool join_elements(struct extractor *extractor);
KERNEL_VARIANTS(join_elements);

#endif
