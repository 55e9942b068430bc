/* Finding the values of keys. A key starts a word and stands outside strings. The first one counts,
   because a firewall repeats SRC= and others for the packet that an ICMP error quotes.

   auditd wraps some pairs in single quotes, and may add more after a group separator (GS):

       pid=1 msg='op=login res=failed'<GS>UID="root"

   Any other apostrophe is plain text. The first key may also follow a priority or a CEF header:

       <189>date=2026-11-03
       CEF:0|maker|product|version|event|name|severity|src=192.0.2.1 */
#include <config.h>

#include "formats/kernels.h"

#include <assert.h>

#include "formats/json_string.h"
#include "formats/syslog_priority.h"
#include "record/found_columns.h"
#include "simd/find_template.h"

#define OPEN_VALUE UINT32_MAX /* in place of a position: a value's quote is never closed */
#define WRAP_OPENING "msg='"

enum {
    GROUP_SEPARATOR = 0x1d,
    CEF_BARS = 7,
    AUDIT_LINE_MAX = 16 * 1024, /* auditd's records are under 9 kB; this bounds closes_wrap() */
};

static ALWAYS_INLINE bool is_key_byte(uint8_t byte)
{
    return byte > ' ' && byte != '=' && byte != '"';
}

bool KERNEL(logfmt_is_key)(struct text name)
{
    for (size_t i = 0; i < name.size; i++)
        if (!is_key_byte(name.data[i]))
            return false;
    return name.size > 0;
}

static ALWAYS_INLINE bool starts_word(const uint8_t *text, struct span line, uint32_t at)
{
    return at == line.start || is_blank(text[at - 1]) || text[at - 1] == GROUP_SEPARATOR;
}

static bool follows_wrap_opening(const uint8_t *text, struct span line, uint32_t at)
{
    const uint32_t size = (uint32_t)strlen(WRAP_OPENING);
    return at - line.start >= size && memcmp(text + at - size, WRAP_OPENING, size) == 0 &&
           starts_word(text, line, at - size);
}

static bool follows_priority(const uint8_t *text, struct span line, uint32_t at)
{
    uint32_t start = at - 1;
    while (start > line.start && at - start < strlen("<191>") && text[start] != '<')
        start--;
    return starts_word(text, line, start) &&
           syslog_priority_size(span_text(text, (struct span){start, at})) == at - start;
}

static bool is_cef_bar(const uint8_t *text, struct span line, uint32_t at)
{
    if (text[at] != '|')
        return false;
    uint32_t escapes = at;
    while (escapes > line.start && text[escapes - 1] == '\\')
        escapes--;
    return (at - escapes) % 2 == 0;
}

/* A syslog daemon takes `CEF:` for a program's name. So the header may also start `CEF: 0|`, or
   under --syslog just `0|`. */
static bool follows_cef_header(const uint8_t *text, struct span line, uint32_t at)
{
    if (!is_cef_bar(text, line, at - 1))
        return false;
    for (size_t bars = 0; bars < CEF_BARS; bars += is_cef_bar(text, line, --at))
        if (at == line.start)
            return false;
    if (at == line.start || !is_digit(text[--at]))
        return false;
    if (at == line.start)
        return true;
    at -= text[at - 1] == ' ';
    const uint32_t size = (uint32_t)strlen("CEF:");
    return at - line.start >= size && memcmp(text + at - size, "CEF:", size) == 0;
}

/* Whether a key may start here although a word does not. */
static NEVER_INLINE bool follows_opening(const uint8_t *text, struct span line, uint32_t at)
{
    assert(at > line.start);
    switch (text[at - 1]) {
    case '\'':
        return follows_wrap_opening(text, line, at);
    case '>':
        return follows_priority(text, line, at);
    default:
        return follows_cef_header(text, line, at);
    }
}

static ALWAYS_INLINE bool may_end_opening(uint8_t byte)
{
    return byte == '\'' || byte == '>' || byte == '|';
}

static ALWAYS_INLINE bool starts_key(const uint8_t *text, struct span line, uint32_t at)
{
    return starts_word(text, line, at) ||
           (UNLIKELY(may_end_opening(text[at - 1])) && follows_opening(text, line, at));
}

/* Whether the apostrophe at `last`, which ends a value, closes msg='. In the line
   `msg='a b='c' d=e' f=James'`, only the one after e does. */
static bool closes_wrap(const uint8_t *text, struct span line, uint32_t last)
{
    if (last - line.start > AUDIT_LINE_MAX)
        return false;
    size_t depth = 0;
    for (uint32_t at = line.start; (at = find_either(text, at, last, '\'', '"')) < last; at++) {
        const bool follows_equals = at > line.start && text[at - 1] == '=';
        if (text[at] == '"')
            at = follows_equals ? find_unescaped_quote(text, at + 1, last) : at;
        else if (depth == 0)
            depth = follows_wrap_opening(text, line, at + 1);
        else if (follows_equals)
            depth++;
        else if (starts_word(text, line, at + 2))
            depth--;
        if (at == last)
            break;
    }
    return depth == 1;
}

/* Barcodes hold group separators too, but after auditd's comes a key in capitals, or nothing. */
static bool starts_added_pairs(const uint8_t *text, uint32_t at, uint32_t end)
{
    while (at < end && ((text[at] >= 'A' && text[at] <= 'Z') || text[at] == '_'))
        at++;
    return at == end ? text[at - 1] == GROUP_SEPARATOR : text[at] == '=';
}

static ALWAYS_INLINE uint32_t find_word_end(const uint8_t *text, uint32_t from, uint32_t end)
{
    while (from < end) {
        const block loaded = block_load(text + from);
        const uint64_t found = block_between(loaded, '\t', ' ');
        from += mask_first(found);
        if (!found)
            continue;
        if (from >= end)
            break;
        if (is_blank(text[from]) ||
            (text[from] == GROUP_SEPARATOR && starts_added_pairs(text, from + 1, end)))
            return from;
        from++;
    }
    return end;
}

/* Returns where the search goes on after a quote, or OPEN_VALUE. A quote opens a string after an
   equals sign, or at the start of a word if another closes it. */
static ALWAYS_INLINE uint32_t pass_quote(const uint8_t *text, struct span line, uint32_t quote)
{
    const bool is_value = quote > line.start && text[quote - 1] == '=';
    if (!is_value && quote > line.start && !is_blank(text[quote - 1]))
        return quote + 1;
    const uint32_t close = find_unescaped_quote(text, quote + 1, line.end);
    if (is_value)
        return close < line.end ? close + 1 : OPEN_VALUE;
    const bool opens_value =
        text[close - 1] == '=' && close + 1 < line.end && !is_blank(text[close + 1]);
    return close == line.end || opens_value ? quote + 1 : close + 1;
}

static ALWAYS_INLINE bool key_ends_at(const uint8_t *text, struct span line, uint32_t last,
                                      struct text key)
{
    if (last + 1 - line.start < key.size)
        return false;
    const uint32_t start = last + 1 - (uint32_t)key.size;
    if (!starts_key(text, line, start))
        return false;
    for (size_t i = 0; i + 1 < key.size; i++)
        if (text[start + i] != key.data[i])
            return false;
    return true;
}

/* Returns where the value starts, 0 if the line lacks the key, or OPEN_VALUE. It stops only at
   quotes, and where the key's last byte precedes an equals sign. */
static ALWAYS_INLINE uint32_t find_value(const uint8_t *text, struct span line, struct text key)
{
    assert(key.size > 0);
    const uint8_t last = key.data[key.size - 1];
    for (uint32_t from = line.start; from + 1 < line.end;) {
        const block loaded = block_load(text + from);
        const uint64_t inside = mask_below(line.end - 1 - from);
        uint64_t quotes = block_equal(loaded, '"') & inside;
        uint64_t ends =
            block_equal(loaded, last) & block_equal(block_load(text + from + 1), '=') & inside;
        uint32_t next = from + BLOCK_SIZE;
        for (;;) {
            const uint32_t end = mask_first(ends);
            const uint32_t quote = mask_first(quotes);
            if (end < quote) {
                if (key_ends_at(text, line, from + end, key))
                    return from + end + 2;
                ends = mask_without_first(ends);
                continue;
            }
            if (!quotes)
                break;
            /* A plain quoted value that closes in this block needs no new search. */
            quotes = mask_without_first(quotes);
            if (!quotes || !quote || text[from + quote - 1] != '=' ||
                text[from + mask_first(quotes) - 1] == '\\') {
                next = pass_quote(text, line, from + quote);
                break;
            }
            ends &= ~mask_below(mask_first(quotes));
            quotes = mask_without_first(quotes);
        }
        if (UNLIKELY(next == OPEN_VALUE))
            return OPEN_VALUE;
        from = next;
    }
    return 0;
}

/* A string with an escape that JSON lacks, as in "C:\data", stays as it is written. */
static struct text unescaped(struct arena *arena, struct text string)
{
    if (json_string_unescape(&string, arena_reserve(arena, string.size)))
        arena_keep(arena, string.size);
    return string;
}

/* Returns false if the value's quote is not closed. */
static ALWAYS_INLINE bool take_value(struct records *records, struct span line, uint32_t start,
                                     struct text *value)
{
    const uint8_t *text = records->text.data;
    struct span rest = {start, line.end};
    if (text[rest.start] != '"' || rest.start == rest.end) {
        rest.end = find_word_end(text, rest.start, rest.end);
        /* In msg='word', the value holds both quotes, and keeps them. */
        if (UNLIKELY(text[rest.end - 1] == '\'') && !follows_wrap_opening(text, line, start + 1))
            rest.end -= closes_wrap(text, line, rest.end - 1);
        *value = span_text(text, rest);
        return true;
    }
    const struct span string = {rest.start + 1,
                                find_unescaped_quote(text, rest.start + 1, rest.end)};
    *value = span_text(text, string);
    if (UNLIKELY(find_byte(text, string.start, string.end, '\\') < string.end))
        *value = unescaped(&records->arena, *value);
    *value = text_trim(*value);
    return string.end < rest.end;
}

static ALWAYS_INLINE void take_field(struct records *records, size_t field, size_t count,
                                     bool *is_open)
{
    const struct text key = query_field_name(records->query, field);
    const uint8_t *text = records->text.data;
    uint32_t starts[RECORDS_MAX];
    for (size_t i = 0; i < count; i++)
        starts[i] = find_value(text, records->spans[i], key);

    bool is_seen = false;
    const size_t width = records->width;
    struct text *value = records->values + field;
    for (size_t i = 0; i < count; i++, value += width) {
        *value = (struct text){0};
        if (!starts[i])
            continue;
        is_open[i] |=
            starts[i] == OPEN_VALUE || !take_value(records, records->spans[i], starts[i], value);
        is_seen |= !is_open[i];
    }
    records->tally->fields_seen |= (uint64_t)is_seen << field;
}

/* Where the key before an equals sign starts. That is the sign's own place if there is none. */
static ALWAYS_INLINE uint32_t find_key_start(const uint8_t *text, struct span line, uint32_t sign)
{
    uint32_t at = sign;
    for (; !starts_word(text, line, at); at--) {
        if (UNLIKELY(may_end_opening(text[at - 1])) && follows_opening(text, line, at))
            break;
        if (!is_key_byte(text[at - 1]))
            return sign;
    }
    return at;
}

/* Hands over all of a record's pairs. Returns false if a value's quote is not closed. */
static NEVER_INLINE bool give_pairs(struct records *records, size_t record)
{
    const uint8_t *text = records->text.data;
    const struct span line = records->spans[record];
    for (uint32_t at = line.start; (at = find_either(text, at, line.end, '=', '"')) < line.end;) {
        if (text[at] == '"') {
            at = pass_quote(text, line, at);
            if (at == OPEN_VALUE)
                return false;
            continue;
        }
        const struct span key = {find_key_start(text, line, at), at};
        at++;
        if (key.start == key.end)
            continue;
        struct text value;
        if (!take_value(records, line, at, &value))
            return false;
        const uint32_t column = records_named_column(records, span_text(text, key));
        if (!records_given(records, record, column))
            records_give(records, record, column, value);
    }
    return true;
}

static void split_pairs(void *context, struct records *records, size_t count)
{
    (void)context;
    bool is_open[RECORDS_MAX] = {0};
    for (size_t field = 0; field < records->query->field_count; field++)
        take_field(records, field, count, is_open);
    const bool gives_all = records->query->request.finds_fields;
    for (size_t i = 0; i < count; i++)
        if (is_open[i] || (gives_all && !give_pairs(records, i)))
            records_reject(records, i, "the quote that starts a value is not closed");
}

bool KERNEL(logfmt_scan)(struct records *records)
{
    return records_from_lines(records, true, split_pairs, NULL);
}
