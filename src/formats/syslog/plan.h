/* The fields of a system log, and its kernels. */
#ifndef PFCLI_FORMATS_SYSLOG_PLAN_H
#define PFCLI_FORMATS_SYSLOG_PLAN_H

#include "record/messages.h"

/* In the order of a line. */
enum syslog_field {
    SYSLOG_TIME,
    SYSLOG_HOST,
    SYSLOG_PROGRAM,
    SYSLOG_PID,
    SYSLOG_MESSAGE,
    SYSLOG_FIELD_COUNT,
};

bool syslog_scan(struct records *records);
KERNEL_VARIANTS(syslog_scan);

bool syslog_unwrap(struct messages *messages);
KERNEL_VARIANTS(syslog_unwrap);

#endif
