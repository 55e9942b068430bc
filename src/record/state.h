/* What scanner.c shares with the scanning loops, which are compiled for each instruction set. */
#ifndef PFCLI_RECORD_STATE_H
#define PFCLI_RECORD_STATE_H

#include "record/address.h"
#include "record/bucket.h"
#include "record/scanner.h"
#include "simd/dispatch.h"

/* A batch in the making. */
struct pending {
    struct batch batch;
    struct buffer elements; /* stays empty if they are spans of the input */
    struct buffer keys;
};

enum {
    JSON_ENDINGS_MAX = 4
};

/* The last bytes of the keys in the wanted paths. A count of 0 means that there are too many. */
struct json_endings {
    uint8_t bytes[JSON_ENDINGS_MAX];
    size_t count;
};

struct address_room {
    uint8_t bytes[ADDRESS_ROOM + TEXT_PADDING];
};

struct scanner {
    const struct selection *selection;
    struct sink sink;
    uint32_t log_fields; /* a bit for each that is used */
    struct json_endings json_endings;

    struct text text;
    size_t json_odd_brace; /* the next that may start a second object in its line */
    uint64_t json_lists;   /* the paths at which the record has an array of several values */
    struct scan_result *result;
    struct span records[BATCH_ROOM];

    /* The record's value for each field: trimmed and padded, or with NULL data if absent. */
    struct text *values;
    struct buffer scratch; /* values that are not spelled as in the input */
    struct address_room address_rooms[2];
    struct buffer csv_separators;
    struct bucket buckets[PERIOD_MONTH + 1];

    struct pending in_place;
    struct pending copied;
};

enum skip {
    SKIP_MALFORMED, /* the detail says how */
    SKIP_BAD_TIME,  /* the detail is its spelling */
    SKIP_LIST,      /* the detail is the field's name */
    SKIP_LACKING,   /* the detail is the field's name */
    SKIP_EMPTY,
};

/* These return whether the scan goes on. */
bool scanner_skip(struct scanner *scanner, struct span record, enum skip skip, struct text detail);
bool scanner_fail(struct scanner *scanner, size_t position, const char *cause);
bool scanner_flush(struct scanner *scanner, struct pending *pending);

/* Where the record's next rewritten value goes; the caller adds to the size. Values are no longer
   than their spellings, so the room is reserved once and earlier values stay where they are. */
static inline uint8_t *scanner_scratch(struct scanner *scanner, struct span record)
{
    struct buffer *scratch = &scanner->scratch;
    return scratch->size ? scratch->data + scratch->size
                         : buffer_reserve(scratch, record.end - record.start + TEXT_PADDING);
}

bool scan_lines(struct scanner *scanner);
KERNEL_VARIANTS(scan_lines);
bool scan_csv(struct scanner *scanner, const struct csv_layout *layout, size_t start);
KERNEL_VARIANTS(scan_csv);

#endif
