/* A request, checked and made ready for the scanners. A scanner finds each field's value, and
   terms then make the element, the key and the conditions out of those values. */
#ifndef PFCLI_RECORD_SELECTION_H
#define PFCLI_RECORD_SELECTION_H

#include "base/buffer.h"
#include "base/error.h"
#include "calendar/period.h"
#include "record/glob.h"
#include "record/request.h"

enum {
    TERM_MAX = 1024,    /* in one list */
    JSON_PATH_MAX = 64, /* in all; the scanner has a bit for each */
    JSON_DEPTH_MAX = 32,
};

/* In the order of a line. These are the fields of --log, whether or not they are used. */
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

struct field {
    struct buffer name; /* for a numbered field, its number */
    bool is_used;
};

/* Where a field is in each record. */
struct column {
    uint32_t index; /* from 0 */
    uint32_t field;
};

struct term {
    uint32_t field;
    enum period period;
};

struct terms {
    struct term *items;
    size_t count;
};

struct condition {
    struct term term;
    struct glob glob;
    bool is_negated;
};

struct selection {
    enum record_format format;
    enum line_rule line_rule;
    bool has_delimiter;
    uint8_t delimiter;
    bool is_numbered;
    bool strict;
    bool has_skipped_lines; /* the user said where the records start, even if at line 1 */
    size_t skipped_lines;

    struct field *fields;
    size_t field_count;
    struct column *columns; /* of numbered fields, rising */
    size_t column_count;
    bool has_open_range; /* then this field holds its column and all later ones, joined: */
    struct column open_range;

    struct terms element; /* none means the whole line */
    struct terms key;
    struct condition *conditions;
    size_t condition_count;
};

/* Any error is one of usage. Free the selection either way. */
bool selection_parse(struct selection *selection, const struct record_request *request,
                     struct error *error);
void selection_free(struct selection *selection);

void columns_sort(struct column *columns, size_t count);

#endif
