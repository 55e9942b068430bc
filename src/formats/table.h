/* Every record format. */
#ifndef PFCLI_FORMATS_TABLE_H
#define PFCLI_FORMATS_TABLE_H

#include "record/format.h"

/* In the order of --help. The first is the default, and has no option. */
/* clang-format off */
#define EACH_FORMAT(row) \
    row(format_delimited) \
    row(format_container) \
    row(format_log) \
    row(format_log_format) \
    row(format_w3c) \
    row(format_syslog) \
    row(format_logfmt) \
    row(format_csv) \
    row(format_tsv) \
    row(format_json)
/* clang-format on */

#define FORMAT_DECLARATION(name) extern const struct format name;
#define FORMAT_PLACE(name) PLACE_OF_##name,

EACH_FORMAT(FORMAT_DECLARATION)

enum {
    EACH_FORMAT(FORMAT_PLACE) FORMAT_COUNT
};

extern const struct format *const formats[FORMAT_COUNT];

#endif
