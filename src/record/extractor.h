/* From the text of whole records to batches of elements and their keys. Each thread has an
   extractor. */
#ifndef PFCLI_RECORD_EXTRACTOR_H
#define PFCLI_RECORD_EXTRACTOR_H

#include "record/query.h"
#include "record/tally.h"

/* Both texts are padded. */
struct element_batch {
    size_t count;
    struct text element_text;
    struct text key_text; /* unset if the query has no keys */
    struct span elements[BATCH_ROOM];
    union {
        struct span keys[BATCH_ROOM];
        uint32_t key_numbers[BATCH_ROOM]; /* if `found` is set */
    };

    /* If fields are counted apart, a batch is of one column, and key_text is that column's key. The
       numbers of the column and of the elements' keys are those of `found`. */
    struct found_columns *found;
    uint32_t column;
};

struct sink {
    bool (*take)(void *context, const struct element_batch *batch, struct error *error);
    void *context;
};

/* Whole records of one input. */
struct record_text {
    struct text text;  /* padded */
    struct text notes; /* from the input's boundaries */
    const void *input; /* the format's state for that input */
    size_t input_index;
    int64_t written; /* when, at the latest, in seconds since 1970 */
};

struct extraction {
    struct tally tally;
    uint64_t failed_line; /* where the error is, or 0 if it is not the input's fault */
    struct error error;
};

struct extractor;

struct extractor *extractor_new(const struct query *query, struct sink sink);
void extractor_free(struct extractor *extractor);

/* Gives the records of later runs a value for each of the request's name_fields. Each is trimmed
   and padded, and has NULL data if the input's name lacks it. They are not copied. */
void extractor_set_name_values(struct extractor *extractor, const struct text *values);

/* After a failure, the sink has had the records that precede it. */
bool extractor_run(struct extractor *extractor, struct record_text text, struct extraction *result);

#endif
