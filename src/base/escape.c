#include <config.h>

#include "base/escape.h"

enum {
    LONGEST_UNIT = 4
};

static const char named_bytes[] = "\\\t\n\r";
static const char byte_names[] = "\\tnr";

static bool is_plain_ascii(uint8_t byte)
{
    return byte >= ' ' && byte < 0x7f && byte != '\\';
}

/* The size of the printable character that starts the text, or 0. RFC 3629 has the ranges. */
static size_t printable_size(struct text text)
{
    const uint8_t lead = text.data[0];
    if (lead < 0x80)
        return is_plain_ascii(lead);
    if (lead < 0xc2 || lead > 0xf4)
        return 0;

    const size_t size = 2U + (lead >= 0xe0) + (lead >= 0xf0);
    const uint8_t lowest = lead == 0xc2 || lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const uint8_t highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (text.size < size || text.data[1] < lowest || text.data[1] > highest)
        return 0;
    for (size_t i = 2; i < size; i++)
        if ((text.data[i] & 0xc0) != 0x80)
            return 0;
    return size;
}

/* Takes one character or stray byte from raw. Returns the size of its spelling. */
static size_t escape_unit(uint8_t out[LONGEST_UNIT], struct text *raw)
{
    const size_t printable = printable_size(*raw);
    if (printable) {
        for (size_t i = 0; i < printable; i++)
            out[i] = raw->data[i];
        *raw = text_after(*raw, printable);
        return printable;
    }

    const uint8_t byte = raw->data[0];
    const char *named = byte ? strchr(named_bytes, byte) : NULL;
    *raw = text_after(*raw, 1);
    out[0] = '\\';
    if (named) {
        out[1] = (uint8_t)byte_names[named - named_bytes];
        return 2;
    }
    out[1] = 'x';
    out[2] = (uint8_t) "0123456789abcdef"[byte >> 4];
    out[3] = (uint8_t) "0123456789abcdef"[byte & 15];
    return 4;
}

static size_t plain_ascii_prefix(struct text text)
{
    size_t plain = 0;
    while (plain < text.size && is_plain_ascii(text.data[plain]))
        plain++;
    return plain;
}

bool escape_is_plain_ascii(struct text text)
{
    return plain_ascii_prefix(text) == text.size;
}

void escape_append(struct buffer *out, struct text raw)
{
    const size_t plain = plain_ascii_prefix(raw);
    if (plain) {
        buffer_append(out, (struct text){raw.data, plain});
        raw = text_after(raw, plain);
    }
    while (raw.size) {
        uint8_t *end = buffer_reserve(out, LONGEST_UNIT);
        out->size += escape_unit(end, &raw);
    }
}

bool escape_decode_append(struct buffer *out, struct text escaped)
{
    struct text plain;
    while (text_split(&escaped, '\\', &plain)) {
        buffer_append(out, plain);
        const uint8_t *at = escaped.data;
        const char *name = escaped.size && at[0] ? strchr(byte_names, at[0]) : NULL;
        if (name) {
            buffer_push(out, (uint8_t)named_bytes[name - byte_names]);
            escaped = text_after(escaped, 1);
        } else if (escaped.size >= 3 && at[0] == 'x' && hex_value(at[1]) >= 0 &&
                   hex_value(at[2]) >= 0) {
            buffer_push(out, (uint8_t)(hex_value(at[1]) * 16 + hex_value(at[2])));
            escaped = text_after(escaped, 3);
        } else {
            return false;
        }
    }
    buffer_append(out, plain);
    return true;
}

void escape_decode_percent(struct buffer *out, struct text text)
{
    for (size_t i = 0; i < text.size; i++) {
        const bool has_pair = text.data[i] == '%' && i + 2 < text.size;
        const int high = has_pair ? hex_value(text.data[i + 1]) : -1;
        const int low = high >= 0 ? hex_value(text.data[i + 2]) : -1;
        buffer_push(out, low >= 0 ? (uint8_t)(high * 16 + low) : text.data[i]);
        i += low >= 0 ? 2 : 0;
    }
}

struct shown escape_shown(struct text raw)
{
    static const char cut[] = "...";
    struct shown shown = {{0}};
    size_t size = 0;
    while (raw.size && size + LONGEST_UNIT + sizeof cut <= sizeof shown.string)
        size += escape_unit((uint8_t *)shown.string + size, &raw);
    if (raw.size)
        memcpy(shown.string + size, cut, sizeof cut);
    return shown;
}
