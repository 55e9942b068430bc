/* Which paths of JSON objects are wanted. Each has the bit of its field in a mask. */
#ifndef PFCLI_FORMATS_JSON_PLAN_H
#define PFCLI_FORMATS_JSON_PLAN_H

#include "formats/table.h"
#include "record/records.h"

enum {
    JSON_DEPTH_MAX = 32,
    JSON_ENDINGS_MAX = 4,
    JSON_INDEX_DIGITS_MAX = 9,
};

/* The stars in paths cut them into stages. The first stage is read in the outermost object, and
   each later one in every member of the array that the stage before it found.

                      stage 0   stage 1   stage 2
       shop           shop
       carts.*.id               id
       carts.*.tags.* carts     tags      the member itself

   The path with the most stars leads to the arrays, so the others need only their last part. */
struct json_stage {
    struct text paths[FORMAT_FIELDS_MAX]; /* by field, with escapes undone */
    uint64_t inside;                      /* the paths that name something within the member, */
    uint64_t itself;                      /* and those that name the member */
    uint64_t array;                       /* of these, the one that leads on; 0 in the last stage */
    uint64_t later;                       /* the paths that end in a later stage */

    /* The last bytes of the keys in the paths. A count of 0 means that there are too many. */
    uint8_t endings[JSON_ENDINGS_MAX];
    size_t ending_count;
};

struct json_plan {
    struct json_stage stages[JSON_DEPTH_MAX];
    size_t star_count;
    struct arena names;
};

struct json_thread {
    struct arena repeated; /* values that members share, which may outlast a batch */
};

#define JSON_NOT_WHOLE "it is not one whole JSON object"
#define JSON_IS_ARRAY "it is a JSON array, not an object; `jq -c '.[]'` puts each member on a line"
#define JSON_RUNS_TOGETHER                                                                         \
    "it has several JSON objects, and one is broken or other text is between them"

#endif
