/* What the formats' templates define for their struct format. */
#ifndef PFCLI_FORMATS_KERNELS_H
#define PFCLI_FORMATS_KERNELS_H

#include "record/messages.h"

/* Declares KERNEL(name), and defines name() as a call of the one that was chosen. */
#define FORMAT_KERNEL(name, type)                                                                  \
    static inline bool name(type argument);                                                        \
    KERNEL_VARIANTS(name);                                                                         \
    static inline bool name(type argument)                                                         \
    {                                                                                              \
        return KERNEL(name)(argument);                                                             \
    }

FORMAT_KERNEL(delimited_scan, struct records *)
FORMAT_KERNEL(json_scan, struct records *)
FORMAT_KERNEL(log_scan, struct records *)
FORMAT_KERNEL(log_format_scan, struct records *)
FORMAT_KERNEL(logfmt_scan, struct records *)
FORMAT_KERNEL(syslog_scan, struct records *)
FORMAT_KERNEL(w3c_scan, struct records *)

FORMAT_KERNEL(container_unwrap, struct messages *)
FORMAT_KERNEL(syslog_unwrap, struct messages *)

/* Whether a padded line has an access log's time, request and status. */
FORMAT_KERNEL(log_fits, struct text)

/* Whether a name could stand before the = of a pair. */
FORMAT_KERNEL(logfmt_is_key, struct text)

#endif
