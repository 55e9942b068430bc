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
        uint32_t key_numbers[BATCH_ROOM]; /* if `found` is set; from the sink */
    };

    /* If fields are counted apart, a batch is of one column, and key_text is that column's key. The
       column's number is that in `found`. */
    struct found_columns *found;
    uint32_t column;
};

/* Fails if a text of that size is too long for spans. */
static inline bool batch_text_fits(size_t size, struct error *error)
{
    return size <= INT32_MAX || error_set(error, "an element or a key is longer than 2 GiB");
}

struct sink {
    bool (*take)(void *context, const struct element_batch *batch, struct error *error);
    void *context;

    /* Only if fields are counted apart and by key. Sets a number for each of the batch's keys,
       which holds until the next call. A key is escaped, and has a TAB after each of its columns.
     */
    bool (*number_keys)(void *context, const struct element_batch *batch, uint32_t *numbers,
                        struct error *error);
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
