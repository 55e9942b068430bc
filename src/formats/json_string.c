#include <config.h>

#include "formats/json_string.h"

#include <assert.h>

/* The value of the uXXXX that starts the text, or -1. */
static int32_t read_unit(struct text text)
{
    if (text.size < 5 || text.data[0] != 'u')
        return -1;
    int32_t unit = 0;
    for (size_t i = 1; i < 5; i++) {
        if (hex_value(text.data[i]) < 0)
            return -1;
        unit = unit * 16 + hex_value(text.data[i]);
    }
    return unit;
}

/* Takes what follows a backslash. Returns its code point, or -1. */
static int32_t take_escape(struct text *rest)
{
    static const char names[] = "\"\\/bfnrt";
    static const char bytes[] = "\"\\/\b\f\n\r\t";
    const char *name = rest->size ? memchr(names, rest->data[0], sizeof names - 1) : NULL;
    if (name) {
        *rest = text_after(*rest, 1);
        return bytes[name - names];
    }
    const int32_t unit = read_unit(*rest);
    if (unit < 0)
        return -1;
    *rest = text_after(*rest, 5);
    const int32_t next = rest->size && rest->data[0] == '\\' ? read_unit(text_after(*rest, 1)) : -1;
    if (unit < 0xd800 || unit > 0xdbff || next < 0xdc00 || next > 0xdfff)
        return unit;
    *rest = text_after(*rest, 6);
    return 0x10000 + (unit - 0xd800) * 0x400 + (next - 0xdc00);
}

static uint8_t *put_utf8(uint8_t *out, uint32_t point)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned tail = 0U + (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = (uint8_t)(leads[tail] | point >> 6 * tail);
    while (tail--)
        *out++ = (uint8_t)(0x80 | (point >> 6 * tail & 0x3f));
    return out;
}

bool json_string_unescape(struct text *content, uint8_t *room)
{
    struct text rest = *content;
    uint8_t *out = room;
    while (rest.size) {
        const uint8_t byte = rest.data[0];
        rest = text_after(rest, 1);
        if (byte != '\\') {
            *out++ = byte;
            continue;
        }
        const int32_t point = take_escape(&rest);
        if (point < 0)
            return false;
        out = put_utf8(out, (uint32_t)point);
    }
    assert((size_t)(out - room) <= content->size);
    *content = (struct text){room, (size_t)(out - room)};
    return true;
}
