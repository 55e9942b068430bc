/* Which paths of JSON objects are wanted. Each has the bit of its field in a mask. */
#ifndef PFCLI_FORMATS_JSON_PLAN_H
#define PFCLI_FORMATS_JSON_PLAN_H

#include "record/records.h"

enum {
    JSON_PATH_MAX = 64,
    JSON_DEPTH_MAX = 32,
    JSON_ENDINGS_MAX = 4,
};

struct json_plan {
    /* The last bytes of the keys in the paths. A count of 0 means that there are too many. */
    uint8_t endings[JSON_ENDINGS_MAX];
    size_t ending_count;
};

/* For a query that finds its fields: the last of the thread's records with a value in each. */
struct json_thread {
    uint64_t record_count;
    struct buffer last_given; /* a uint64_t for each column */
};

#define JSON_NOT_WHOLE "it is not one whole JSON object"

bool json_scan(struct records *records);
KERNEL_VARIANTS(json_scan);

#endif
