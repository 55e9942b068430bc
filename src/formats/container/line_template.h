/* Reading one line of a container's log. */
#ifndef PFCLI_FORMATS_CONTAINER_LINE_TEMPLATE_H
#define PFCLI_FORMATS_CONTAINER_LINE_TEMPLATE_H

#include "formats/container/parts.h"
#include "formats/json_extent_template.h"
#include "formats/json_string.h"

/* May read into the padding. */
#define HAS_AT(at, literal) (memcmp(at, literal, sizeof(literal) - 1) == 0)

static ALWAYS_INLINE bool read_stream(const uint8_t *name, struct container_part *part)
{
    part->stream = name[3] == 'e' ? CONTAINER_STDERR : CONTAINER_STDOUT;
    return memcmp(name, container_stream_names[part->stream], CONTAINER_STREAM_NAME_SIZE) == 0;
}

/* Other tags may follow P or F, each after a colon. An editor may have taken the space from before
   an empty message. */
static ALWAYS_INLINE bool read_cri(struct text line, struct container_part *part)
{
    const uint8_t *text = line.data;
    const uint32_t end = (uint32_t)line.size;
    const uint32_t time_size = mask_first(block_equal(block_load(text), ' '));
    const uint32_t tag = time_size + 1 + CONTAINER_STREAM_NAME_SIZE + 1;
    if (tag >= end || time_size < sizeof "2026-11-03T08:00:01" - 1 || text[4] != '-' ||
        text[10] != 'T' || text[time_size] != ' ' || !read_stream(text + time_size + 1, part) ||
        text[tag - 1] != ' ' || (text[tag] != 'F' && text[tag] != 'P'))
        return false;
    uint32_t start = tag + 2;
    if (UNLIKELY(text[tag + 1] != ' ' || start > end)) {
        if (tag + 1 < end && text[tag + 1] != ':')
            return false;
        start = find_byte(text, tag, end, ' ');
        start += start < end;
    }
    part->content = (struct text){text + start, end - start};
    part->time = (struct text){text, time_size};
    part->is_last = text[tag] == 'F';
    part->is_docker = part->has_other_members = part->may_hold_line_ends = false;
    return true;
}

/* Go writes a quote, a backslash and a few controls with a letter, and <, > and & as \u00XX. Other
   escapes are rare, so a string that has one is left to the general decoder. Returns 0 for them. */
static ALWAYS_INLINE uint8_t read_ascii_escape(const uint8_t *at, uint32_t *size)
{
    static const uint8_t letters[256] = {
        ['"'] = '"', ['\\'] = '\\', ['/'] = '/', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'};
    *size = 2;
    if (at[1] != 'u')
        return letters[at[1]];
    *size = 6;
    if (!HAS_AT(at + 2, "00") || at[4] < '0' || at[4] > '7' || hex_value(at[5]) < 0)
        return 0;
    return (uint8_t)((at[4] - '0') * 16 + hex_value(at[5]));
}

static uint32_t read_any_log(const uint8_t *text, uint32_t from, uint32_t end, uint8_t *room,
                             struct container_part *part)
{
    const uint32_t quote = find_unescaped_quote(text, from, end);
    part->content = (struct text){text + from, quote - from};
    part->may_hold_line_ends = true;
    return json_string_unescape(&part->content, room) ? quote : end;
}

/* Unescapes the string whose content starts at `start`. Returns where its closing quote is, or at
   least `end`. What lies between two escapes is copied as a whole block, and the surplus is
   overwritten by the next. */
static ALWAYS_INLINE uint32_t read_log(const uint8_t *text, uint32_t start, uint32_t end,
                                       uint8_t *room, struct container_part *part)
{
    uint8_t *out = room;
    uint32_t line_ends = 0;
    for (uint32_t from = start; from < end;) {
        const uint32_t base = from;
        uint64_t marks = block_either(block_load(text + base), '"', '\\');
        for (;;) {
            const uint32_t at = base + mask_first(marks);
            memcpy(out, text + from, BLOCK_SIZE);
            out += at - from;
            from = at;
            if (!marks || at >= end)
                break;
            if (text[at] == '"') {
                part->content = (struct text){room, (size_t)(out - room)};
                part->may_hold_line_ends = line_ends > (out > room && out[-1] == '\n');
                return at;
            }
            uint32_t size = 0;
            const uint8_t byte = read_ascii_escape(text + at, &size);
            if (UNLIKELY(!byte))
                return read_any_log(text, start, end, room, part);
            *out++ = byte;
            line_ends += byte <= '\r';
            from += size;
            if (from >= base + BLOCK_SIZE)
                break;
            marks &= UINT64_MAX << (from - base);
        }
    }
    return end;
}

static ALWAYS_INLINE uint32_t skip_blanks(const uint8_t *text, uint32_t at, uint32_t end)
{
    while (at < end && is_blank(text[at]))
        at++;
    return at;
}

/* Reads members in any order and spacing, from the brace or comma before the next. If the part has
   content, "log" has been read. */
static bool read_members(const uint8_t *text, uint32_t at, uint32_t end, uint8_t *room,
                         struct container_part *part)
{
    bool has_stream = false;
    do {
        at = skip_blanks(text, at + 1, end);
        if (at >= end || text[at] != '"')
            return false;
        const uint8_t *name = text + at;
        at = skip_blanks(text, find_unescaped_quote(text, at + 1, end) + 1, end);
        if (at >= end || text[at] != ':')
            return false;
        at = skip_blanks(text, at + 1, end);
        const bool is_string = at < end && text[at] == '"';
        if (is_string && HAS_AT(name, "\"log\"")) {
            at = read_log(text, at + 1, end, room, part) + 1;
        } else if (is_string) {
            const struct span value = {at + 1, find_unescaped_quote(text, at + 1, end)};
            if (HAS_AT(name, "\"time\""))
                part->time = span_text(text, value);
            else if (HAS_AT(name, "\"stream\""))
                has_stream = value.end - value.start == CONTAINER_STREAM_NAME_SIZE &&
                             read_stream(text + value.start, part);
            else
                part->has_other_members = true;
            at = value.end + 1;
        } else {
            part->has_other_members |= !HAS_AT(name, "\"attrs\"");
            at = json_skip_value(text, at, end);
        }
        at = skip_blanks(text, at, end);
    } while (at < end && text[at] == ',');
    return at < end && text[at] == '}' && skip_blanks(text, at + 1, end) == end && has_stream &&
           part->content.data;
}

/* What follows the content's closing quote where Docker logs no attrs. */
static ALWAYS_INLINE bool read_usual_members(const uint8_t *text, uint32_t quote, uint32_t end,
                                             struct container_part *part)
{
    const uint32_t stream = quote + sizeof "\",\"stream\":\"" - 1;
    const uint32_t time = stream + sizeof "stdout\",\"time\":\"" - 1;
    if (time >= end || !HAS_AT(text + quote, "\",\"stream\":\"") ||
        !read_stream(text + stream, part) ||
        !HAS_AT(text + stream + CONTAINER_STREAM_NAME_SIZE, "\",\"time\":\""))
        return false;
    const uint32_t time_size = mask_first(block_either(block_load(text + time), '"', '\\'));
    part->time = (struct text){text + time, time_size};
    return time + time_size + 2 == end && HAS_AT(text + end - 2, "\"}");
}

static ALWAYS_INLINE bool read_docker(struct text line, uint8_t *room, struct container_part *part)
{
    const uint8_t *text = line.data;
    const uint32_t end = (uint32_t)line.size;
    *part = (struct container_part){.is_docker = true};
    if (HAS_AT(text, "{\"log\":\"")) {
        const uint32_t quote = read_log(text, sizeof "{\"log\":\"" - 1, end, room, part);
        if (quote >= end)
            return false;
        if (!read_usual_members(text, quote, end, part)) {
            const uint32_t comma = skip_blanks(text, quote + 1, end);
            if (text[comma] != ',' || !read_members(text, comma, end, room, part))
                return false;
        }
    } else if (!read_members(text, 0, end, room, part)) {
        return false;
    }
    part->is_last = part->content.size && room[part->content.size - 1] == '\n';
    part->content.size -= part->is_last;
    return true;
}

static ALWAYS_INLINE struct text without_bom_and_return(struct text line)
{
    while (UNLIKELY(starts_with_bom(line.data)))
        line = text_after(line, BOM_SIZE);
    line.size -= line.size && line.data[line.size - 1] == '\r';
    return line;
}

#endif
