/* What became of the records in a stretch of input. */
#ifndef PFCLI_RECORD_TALLY_H
#define PFCLI_RECORD_TALLY_H

#include <stdbool.h>
#include <stdint.h>

enum {
    /* Fewer bad records could be a short file's cut lines, and not a wrong option. */
    TALLY_TELLING = 10
};

/* Why a record was skipped. */
struct flaw {
    uint64_t line; /* from 1, within the stretch */
    char cause[256];
};

/* What the times that were read have in common. */
struct time_tally {
    uint64_t spelled_hours; /* ten digits that could be an epoch, or YYYYMMDDHH */
    bool has_plain_epoch;   /* ten digits that could not be the latter */
    bool has_offsets;       /* then they reach between these, in minutes east of UTC: */
    int lowest_offset;
    int highest_offset;
};

void time_tally_add(struct time_tally *tally, const struct time_tally *more);

struct tally {
    uint64_t lines; /* counted only where a record can be skipped */
    uint64_t records;
    uint64_t filtered;
    uint64_t skipped;
    uint64_t malformed;   /* of those skipped */
    uint64_t unjudged;    /* of those, the ones that --where could not look at */
    uint64_t fields_seen; /* JSON: a bit for each path that some record has */
    struct time_tally times;
    struct flaw first_skipped;
    struct flaw first_malformed;
};

/* Adds the stretch that follows. */
void tally_append(struct tally *tally, const struct tally *next);

#endif
