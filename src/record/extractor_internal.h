/* What the files that make up an extractor share. A format fills a batch of records, and then:

       messages.c                  adds the fields of an envelope or of the input's name
       extractor_steps.c           runs the query's steps, which modify values and drop records
       extractor_skips.c           counts and describes the records that cannot be used
       extractor_join_template.c   makes elements and keys of the others,
       extractor_columns.c         or, for `pfcli columns`, a batch of elements for each column
       extractor.c                 drives all this, and gives the elements to the sink */
#ifndef PFCLI_RECORD_EXTRACTOR_INTERNAL_H
#define PFCLI_RECORD_EXTRACTOR_INTERNAL_H

#include "record/extractor.h"
#include "record/messages.h"

/* The start and end of a record that records_reject() has taken out of the batch. */
#define REJECTED UINT32_MAX

/* An element batch in the making. */
struct pending {
    struct element_batch batch;
    struct buffer elements; /* stays empty if they are spans of the input */
    struct buffer keys;
};

/* Why a record is skipped. The message is `start`, and if there is an `end`, the first bytes of
   `shown` and that: "it has no field '", "user", "'". */
struct skip {
    const char *start;
    struct text shown;
    const char *end;
    bool is_malformed;
    bool is_unjudged; /* the filters could not look at the record */
    bool is_partial;  /* fields are counted apart, and the record's others still count */
};

struct extractor {
    struct records records; /* first, for extractor_of() */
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

    struct pending in_place; /* elements that are spans of records.text */
    struct pending copied;   /* the others: joined, unescaped or modified */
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

/* Fills the live records' slots for the outer fields. */
void extractor_fill_outer(struct extractor *extractor);

/* For a record that the format cannot read: whether a filter leaves it out all the same. */
bool extractor_filters_out(struct extractor *extractor, struct span record);

void extractor_skip(struct extractor *extractor, struct span record, struct skip skip);

/* For --strict: gives the sink the batch's records before the first that was skipped, and fails as
   if the scan had stopped there. */
bool extractor_fail_strictly(struct extractor *extractor);

/* At the end of a text, gives the tally's first flaws their line numbers. */
void extractor_number_flaws(struct extractor *extractor);

/* Gives the batch to the sink, and empties it. */
bool extractor_flush(struct extractor *extractor, struct pending *pending);

/* Gives the live records' values to the sink, a column at a time. */
bool extractor_take_columns(struct extractor *extractor);

/* Runs the query's steps on the live records. */
void extractor_run_steps(struct extractor *extractor);

/* Adds the elements and keys of the live records to the pending batches. */
bool extractor_join(struct extractor *extractor);
KERNEL_VARIANTS(extractor_join);

#endif
