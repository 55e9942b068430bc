/* From a time to the name of its bucket. Neighbouring records mostly share their hour, so a time
   that differs from the last only in its minutes and seconds is not read again. */
#ifndef PFCLI_RECORD_BUCKET_H
#define PFCLI_RECORD_BUCKET_H

#include "base/span.h"
#include "calendar/period.h"
#include "record/tally.h"

typedef uint8_t time_bytes __attribute__((vector_size(16)));

enum {
    TIME_VECTORS = 3
};

/* All zero is an empty one. */
struct bucket {
    size_t time_size;
    /* Each byte of a like time is at least `lowest`, and above that by `leeway` at most. */
    time_bytes lowest[TIME_VECTORS];
    time_bytes leeway[TIME_VECTORS];

    struct time_tally seen;
    struct date date;
    size_t size;
    uint8_t name[BUCKET_NAME_MAX + TEXT_PADDING];
};

/* Clears what it has seen, so that the next time is read in full. */
void bucket_forget(struct bucket *bucket);

bool bucket_read(struct bucket *bucket, enum period period, struct text time);

/* The time is padded, and not empty. Returns false if it cannot be read. */
static inline bool bucket_find(struct bucket *bucket, enum period period, struct text time)
{
    time_bytes unlike = {0};
#pragma GCC unroll 3
    for (size_t i = 0; i < TIME_VECTORS; i++) {
        time_bytes loaded;
        memcpy(&loaded, time.data + i * sizeof loaded, sizeof loaded);
        unlike |= (time_bytes)(loaded - bucket->lowest[i] > bucket->leeway[i]);
    }
    uint64_t halves[2];
    memcpy(halves, &unlike, sizeof halves);
    return (halves[0] | halves[1] | (time.size ^ bucket->time_size)) == 0 ||
           bucket_read(bucket, period, time);
}

#endif
