/* Where a JSON value ends, for --json and for Docker's logs. */
#ifndef PFCLI_FORMATS_JSON_EXTENT_TEMPLATE_H
#define PFCLI_FORMATS_JSON_EXTENT_TEMPLATE_H

#include <assert.h>

#include "simd/find_template.h"

/* The bytes that a backslash escapes. In a\\\"b the backslashes are 01110 and these are 00101. */
static ALWAYS_INLINE uint64_t json_escaped(uint64_t backslashes, uint64_t *carry)
{
    uint64_t escaped = *carry;
    *carry = 0;
    for (backslashes &= ~escaped; backslashes; backslashes &= ~escaped) {
        const uint64_t first = backslashes & (0 - backslashes);
        backslashes ^= first;
        escaped |= mask_next_byte(first, carry) & ~UINT64_C(1);
    }
    return escaped;
}

enum json_extent {
    JSON_CLOSED,
    JSON_OPEN,
    JSON_BAD_STRING,
};

/* A lost quote turns strings inside out, and a second one would hide the records between them. */
enum json_checks {
    JSON_CHECK_BRACKETS,
    JSON_CHECK_QUOTES, /* also that no letter or digit follows a string */
    JSON_CHECK_LINES,  /* and that none holds a line end */
};

/* Moves *at from an opening bracket to the one that closes it, or to a flaw before that. */
static ALWAYS_INLINE enum json_extent json_find_closer(const uint8_t *text, uint32_t *at,
                                                       uint32_t end, enum json_checks checks)
{
    assert(text[*at] == '{' || text[*at] == '[');
    uint64_t in_string = 0;
    uint64_t escape_carry = 0;
    uint64_t quote_carry = 0;
    uint32_t depth = 0;
    for (uint32_t base = *at; base < end; base += BLOCK_SIZE) {
        const block loaded = block_load(text + base);
        const uint64_t backslashes = block_equal(loaded, '\\');
        uint64_t quotes = block_equal(loaded, '"');
        if (UNLIKELY(backslashes | escape_carry))
            quotes &= ~json_escaped(backslashes, &escape_carry);
        const uint64_t strings = mask_between_quotes(quotes) ^ in_string;
        in_string = mask_spread_last(strings);
        const uint64_t openers = block_either(loaded, '{', '[') & ~strings;
        const uint64_t closers = block_either(loaded, '}', ']') & ~strings;
        uint64_t flaws = 0;
        if (checks >= JSON_CHECK_QUOTES)
            flaws = mask_next_byte(quotes & ~strings, &quote_carry) & ~closers &
                    block_between(loaded, '-', 0xfe) & ~block_equal(loaded, ':');
        if (checks >= JSON_CHECK_LINES)
            flaws |= block_between(loaded, '\n', '\r') & strings;

        uint64_t last = closers;
        for (uint32_t closed = 1; last; closed++, last = mask_without_first(last))
            if (depth + mask_count(openers & (last ^ (last - 1))) == closed)
                break;
        if (last | flaws) {
            *at = base + mask_first(last | flaws);
            if (*at >= end)
                break;
            return UNLIKELY(flaws >> (*at - base) & 1) ? JSON_BAD_STRING : JSON_CLOSED;
        }
        depth += mask_count(openers) - mask_count(closers);
    }
    return JSON_OPEN;
}

/* Where the value that starts at `at` is followed by a comma or a closing bracket, or `end`. */
static inline uint32_t json_skip_value(const uint8_t *text, uint32_t at, uint32_t end)
{
    for (uint32_t depth = 0; at < end; at++) {
        const uint8_t byte = text[at];
        if (byte == '"')
            at = find_unescaped_quote(text, at + 1, end);
        else if (byte == '[' || byte == '{')
            depth++;
        else if (depth == 0 && (byte == ',' || byte == ']' || byte == '}'))
            return at;
        else if (byte == ']' || byte == '}')
            depth--;
    }
    return end;
}

#endif
