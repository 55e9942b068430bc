/* What became of the records in a stretch of input. */
#ifndef PFCLI_RECORD_TALLY_H
#define PFCLI_RECORD_TALLY_H

#include "calendar/timestamp.h"

enum {
    /* Fewer bad records could be a short file's cut lines, and not a wrong option. */
    TALLY_TELLING = 10
};

struct format_advice {
    char string[64];
    bool is_for_lookalike; /* see struct format */
};

/* Why a record was skipped. */
struct flaw {
    uint64_t line; /* from 1, within the stretch */
    char cause[448];
    struct format_advice advice; /* shown only if the flaw makes the run fail */
};

struct tally {
    uint64_t lines; /* counted only where a record can be skipped */
    uint64_t records;
    uint64_t filtered;
    uint64_t foreign; /* of those filtered, the ones that the format could not have read */
    uint64_t skipped;
    uint64_t malformed;   /* of those skipped */
    uint64_t unjudged;    /* of those, the ones that --where could not look at */
    uint64_t partial;     /* of the malformed, those whose readable fields were counted apart */
    uint64_t fields_seen; /* with FORMAT_MAY_LACK_FIELDS, a bit for each that some record has */
    bool has_null_word;   /* a cell that says NULL was taken for empty */
    struct timestamp_tally times;
    struct flaw first_skipped;
    struct flaw first_malformed;
};

/* Adds the stretch that follows. */
void tally_append(struct tally *tally, const struct tally *next);

#endif
