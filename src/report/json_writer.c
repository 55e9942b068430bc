#include <config.h>

#include "report/json_writer.h"

#include "terminal/output.h"

struct json json_begin(struct buffer *out)
{
    buffer_push(out, '{');
    return (struct json){out, false};
}

void json_end(struct json *json)
{
    buffer_append(json->out, text_of("}\n"));
}

struct buffer *json_member(struct json *json, const char *name)
{
    if (json->has_members)
        buffer_push(json->out, ',');
    json->has_members = true;
    buffer_push(json->out, '"');
    buffer_append(json->out, text_of(name));
    buffer_append(json->out, text_of("\":"));
    return json->out;
}

void json_number(struct json *json, const char *name, uint64_t number)
{
    output_append_number(json_member(json, name), number);
}

void json_append_quoted(struct buffer *out, struct text value)
{
    buffer_push(out, '"');
    for (size_t i = 0; i < value.size; i++) {
        const uint8_t byte = value.data[i];
        if (byte == '"' || byte == '\\' || byte == '\t')
            buffer_push(out, '\\');
        buffer_push(out, byte == '\t' ? 't' : byte);
    }
    buffer_push(out, '"');
}

void json_string(struct json *json, const char *name, struct text value)
{
    json_append_quoted(json_member(json, name), value);
}
