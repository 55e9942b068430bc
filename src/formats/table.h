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

enum {
    /* With FORMAT_MAY_LACK_FIELDS, each field of a query needs a bit in the tally's fields_seen. */
    FORMAT_FIELDS_MAX = 64
};

/* Fails if the query has more fields than that. The noun is the format's word for them. */
bool formats_check_field_count(const struct query *query, const char *noun, struct error *error);

#endif
