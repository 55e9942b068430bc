/* What the user asked to take from each record, as typed. */
#ifndef PFCLI_RECORD_REQUEST_H
#define PFCLI_RECORD_REQUEST_H

#include "lines/rules.h"

struct record_request {
    const struct format *format;
    const struct format *envelope;             /* around the format's lines, or NULL */
    const struct format *const *known_formats; /* for advice when the format does not fit */
    size_t known_format_count;
    const char *format_argument; /* of the format's option, if that takes one */
    const char *fields;          /* -f, or NULL */
    const char *by;              /* --by, or NULL */
    const char *delimiter;       /* -d, or NULL */
    const char *nulls;           /* --null, or NULL */
    const char *regex;           /* --regex, or NULL */
    const char *regex_field;     /* --in, or NULL */
    const char *time_format;     /* or NULL */
    const char *time_zone;       /* or NULL */
    const char **conditions;     /* each --where */
    size_t condition_count;
    const char *const *name_fields; /* each {NAME} in the names of the inputs, once */
    size_t name_field_count;
    size_t skipped_lines;
    enum line_rule line_rule;
    bool has_skipped_lines; /* the user said where the records start, even if at line 1 */
    bool no_header;
    bool strict;

    bool finds_fields; /* every field of the input is a column; see record/found_columns.h */
    /* If this is set, each column or field of -f feeds a sketch of its own, and is listed here. */
    struct column_list *columns;
};

#endif
