/* Writes one flat JSON object on a line. Names need no escaping. */
#ifndef PFCLI_REPORT_JSON_WRITER_H
#define PFCLI_REPORT_JSON_WRITER_H

#include "base/buffer.h"

struct json {
    struct buffer *out;
    bool has_members;
};

struct json json_begin(struct buffer *out);
void json_end(struct json *json);

/* Starts a member whose value the caller appends to the buffer that is returned. */
struct buffer *json_member(struct json *json, const char *name);

void json_number(struct json *json, const char *name, uint64_t number);

/* The value is a label: escape_append() has made it valid UTF-8, with no control but TAB. */
void json_append_quoted(struct buffer *out, struct text value);
void json_string(struct json *json, const char *name, struct text value);

#endif
