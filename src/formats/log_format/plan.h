/* Which parts of which variables are wanted. */
#ifndef PFCLI_FORMATS_LOG_FORMAT_PLAN_H
#define PFCLI_FORMATS_LOG_FORMAT_PLAN_H

#include "formats/log_format/layout.h"
#include "record/records.h"

enum source_part {
    PART_WHOLE,
    PART_ADDRESS,
    PART_WITH_PORT, /* and the :port that follows it */
    PART_TIME,      /* the layout's pieces of a time, of which the variable is the last */
    PART_PATH,      /* of a URL */
    PART_REQUEST_METHOD,
    PART_REQUEST_HOST,
    PART_REQUEST_URL,
    PART_REQUEST_PATH,
};

struct source {
    size_t variable;
    enum source_part part;
};

struct log_format_plan {
    struct layout layout;
    struct source *sources; /* for each field */
    size_t needed;          /* how many variables are split */
};

/* Takes a preset's layout, and a padded line. */
bool log_format_fits(const struct layout *layout, struct text line);
KERNEL_VARIANTS(log_format_fits);

#endif
