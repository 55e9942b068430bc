/* Which fields of a system log are wanted. */
#ifndef PFCLI_FORMATS_SYSLOG_PLAN_H
#define PFCLI_FORMATS_SYSLOG_PLAN_H

#include "record/records.h"

/* In the order of a line. */
enum syslog_field {
    SYSLOG_TIME,
    SYSLOG_HOST,
    SYSLOG_PROGRAM,
    SYSLOG_PID,
    SYSLOG_MESSAGE,
    SYSLOG_FIELD_COUNT,
};

struct syslog_plan {
    uint32_t used; /* a bit for each field */
    uint8_t slots[SYSLOG_FIELD_COUNT];
};

bool syslog_scan(struct records *records);
KERNEL_VARIANTS(syslog_scan);

#endif
