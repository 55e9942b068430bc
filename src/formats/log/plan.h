/* The fields of an access log, and its kernels. */
#ifndef PFCLI_FORMATS_LOG_PLAN_H
#define PFCLI_FORMATS_LOG_PLAN_H

#include "record/records.h"

/* In the order of a line. */
enum log_field {
    LOG_VHOST,
    LOG_IP,
    LOG_USER,
    LOG_TIME,
    LOG_METHOD,
    LOG_URL,
    LOG_PATH,
    LOG_STATUS,
    LOG_REFERER,
    LOG_AGENT,
    LOG_FORWARDED,
    LOG_FIELD_COUNT,
};

extern const char *const log_field_names[LOG_FIELD_COUNT];

/* Returns LOG_FIELD_COUNT if there is no such field. */
enum log_field log_field_named(struct text name);

bool log_scan(struct records *records);
KERNEL_VARIANTS(log_scan);

/* The line is padded. */
bool log_fits(struct text text);
KERNEL_VARIANTS(log_fits);

#endif
