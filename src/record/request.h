/* What the user asked to take from each record, as typed. */
#ifndef PFCLI_RECORD_REQUEST_H
#define PFCLI_RECORD_REQUEST_H

#include "lines/rules.h"

enum record_format {
    RECORD_DELIMITED,
    RECORD_LOG,
    RECORD_CSV,
    RECORD_JSON,
};

struct record_request {
    enum record_format format;
    enum line_rule line_rule;
    const char *fields;      /* -f, or NULL */
    const char *by;          /* --by, or NULL */
    const char *delimiter;   /* -d, or NULL */
    const char **conditions; /* each --where */
    size_t condition_count;
    bool has_skipped_lines;
    size_t skipped_lines;
    bool no_header;
    bool strict;
};

#endif
