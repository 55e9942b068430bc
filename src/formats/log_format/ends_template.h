/* Finding where a variable's value ends in a line. */
#ifndef PFCLI_FORMATS_LOG_FORMAT_ENDS_TEMPLATE_H
#define PFCLI_FORMATS_LOG_FORMAT_ENDS_TEMPLATE_H

#include <assert.h>

#include "formats/log_format/layout.h"
#include "simd/find_template.h"

#define NO_END UINT32_MAX

/* Text to expect. Nearly all is short enough for one comparison. */
struct literal {
    struct text text;
    uint64_t head;
    uint64_t head_mask;
};

static inline struct literal literal_of(struct text text)
{
    struct literal literal = {text, 0, 0};
    if (text.size) {
        memcpy(&literal.head, text.data, min_size(text.size, sizeof literal.head));
        memset(&literal.head_mask, 0xff, min_size(text.size, sizeof literal.head));
    }
    return literal;
}

static ALWAYS_INLINE bool literal_starts(struct literal literal, const uint8_t *text,
                                         struct span rest)
{
    if (rest.start + literal.text.size > rest.end)
        return false;
    uint64_t head;
    memcpy(&head, text + rest.start, sizeof head);
    return (head & literal.head_mask) == literal.head &&
           (!UNLIKELY(literal.text.size > sizeof head) ||
            memcmp(text + rest.start, literal.text.data, literal.text.size) == 0);
}

/* Returns the end if it is not there. */
static ALWAYS_INLINE uint32_t literal_find(struct literal literal, const uint8_t *text,
                                           struct span rest)
{
    assert(literal.text.size > 0);
    for (;; rest.start++) {
        rest.start = find_byte(text, rest.start, rest.end, literal.text.data[0]);
        if (rest.start == rest.end || literal_starts(literal, text, rest))
            return rest.start;
    }
}

static ALWAYS_INLINE bool has_digits(const uint8_t *at, uint64_t digits)
{
    return (block_between(block_load(at), '0', '9') & digits) == digits;
}

/* What is needed of a variable and the next to find its end: a copy, which stays in registers. */
struct finder {
    struct literal separator;
    uint64_t digits;
    uint64_t next_digits;
    uint32_t least_size;
    uint32_t next_least_size;
    uint32_t later_stops;
    uint8_t stop;
    uint8_t next_stop;
    enum shape next_shape;
    bool may_be_dash;
    bool next_may_be_dash;
};

static inline struct finder finder_of(const struct layout *layout, size_t index)
{
    const struct variable *variable = &layout->variables[index];
    const bool is_last = index + 1 == layout->count;
    return (struct finder){
        .separator = literal_of(buffer_text(&variable->separator)),
        .digits = variable->digits,
        .next_digits = is_last ? 0 : variable[1].digits,
        .least_size = (uint32_t)variable->picture.size,
        .next_least_size = is_last ? 0 : (uint32_t)variable[1].picture.size,
        .later_stops = variable->later_stops,
        .stop = variable->stop,
        .next_stop = is_last ? ' ' : variable[1].stop,
        .next_shape = is_last ? SHAPE_TEXT : variable[1].shape,
        .may_be_dash = variable->may_be_dash,
        .next_may_be_dash = !is_last && variable[1].may_be_dash,
    };
}

/* A user's name may hold the " [" that comes before the time, but then no time follows. */
static ALWAYS_INLINE uint32_t end_of_text(struct finder finder, const uint8_t *text,
                                          struct span rest)
{
    if (finder.separator.text.size == 0)
        return rest.end;
    for (;; rest.start++) {
        rest.start = literal_find(finder.separator, text, rest);
        const size_t next = rest.start + finder.separator.text.size;
        if (rest.start == rest.end || !finder.next_digits ||
            (next + finder.next_least_size <= rest.end &&
             has_digits(text + next, finder.next_digits)) ||
            (finder.next_may_be_dash && next < rest.end && text[next] == '-'))
            return rest.start;
    }
}

static ALWAYS_INLINE uint32_t end_of_number(struct finder finder, const uint8_t *text,
                                            struct span rest)
{
    const block loaded = block_load(text + rest.start);
    const uint64_t members =
        block_between(loaded, '-', '9') & ~block_either(loaded, '/', finder.stop);
    const uint32_t end = rest.start + mask_first(~members);
    return end < rest.end ? end : rest.end;
}

/* HAProxy writes -1 if there was no response. */
static ALWAYS_INLINE uint32_t end_of_status(const uint8_t *text, struct span rest)
{
    const uint8_t *at = text + rest.start;
    const uint32_t size = rest.end - rest.start;
    if (size >= 3 && is_digit(at[0]) && is_digit(at[1]) && is_digit(at[2]))
        return rest.start + 3;
    return size && at[0] == '-' ? rest.start + 1 + (size > 1 && at[1] == '1') : NO_END;
}

static ALWAYS_INLINE uint32_t end_of_list(const uint8_t *text, struct span rest)
{
    for (uint32_t at = rest.start;;) {
        at = find_byte(text, at, rest.end, ' ');
        if (at + 3 <= rest.end && memcmp(text + at, " : ", 3) == 0)
            at += 3;
        else if (at > rest.start && at < rest.end &&
                 (text[at - 1] == ',' || (at + 1 < rest.end && text[at + 1] == ',')))
            at++;
        else
            return at;
    }
}

static inline uint32_t end_of_list_before_comma(const uint8_t *text, struct span rest)
{
    for (uint32_t at = rest.start;; at++) {
        at = find_byte(text, at, rest.end, ',');
        if (at + 1 >= rest.end || text[at + 1] != ' ')
            return at;
    }
}

/* Without quotes, only its protocol shows where a request ends. */
static inline uint32_t end_of_request(const uint8_t *text, struct span rest)
{
    const uint32_t protocol = literal_find(literal_of(text_of(" HTTP/")), text, rest);
    return protocol < rest.end ? find_byte(text, protocol + 1, rest.end, ' ') : NO_END;
}

static ALWAYS_INLINE bool starts_next_value(enum shape next_shape, const uint8_t *text,
                                            struct span rest)
{
    if (next_shape != SHAPE_STATUS)
        return next_shape == SHAPE_QUOTED_OR_DASH && text[rest.start] == '"';
    const uint32_t end = end_of_status(text, rest);
    return end < rest.end && text[end] == ' ';
}

/* S3 does not escape quotes, so a value ends at the first one that the next value follows, or else
   at the line's last: after the agent, no field has quotes. */
static ALWAYS_INLINE uint32_t end_of_quoted_or_dash(struct finder finder, const uint8_t *text,
                                                    struct span rest)
{
    if (rest.start == rest.end || text[rest.start] != '"')
        return rest.start < rest.end && text[rest.start] == '-' ? rest.start + 1 : NO_END;
    uint32_t end = NO_END;
    for (uint32_t at = rest.start + 1;;) {
        at = find_byte(text, at, rest.end, '"') + 1;
        if (at > rest.end)
            return end;
        if (at < rest.end && text[at] != ' ')
            continue;
        end = at;
        if (at + 1 < rest.end &&
            starts_next_value(finder.next_shape, text, (struct span){at + 1, rest.end}))
            return end;
    }
}

/* Whether a lone dash stands for the value. */
static inline bool is_dash(struct finder finder, const uint8_t *text, struct span rest)
{
    return rest.start < rest.end && text[rest.start] == '-' &&
           (rest.start + 1 == rest.end || text[rest.start + 1] == finder.stop);
}

/* Where the last `count` such bytes of the span start. */
static ALWAYS_INLINE uint32_t find_from_right(const uint8_t *text, struct span span, uint8_t byte,
                                              uint32_t count)
{
    assert(count > 0);
    while (span.end > span.start)
        if (text[--span.end] == byte && --count == 0)
            return span.end;
    return NO_END;
}

/* Returns a place in `rest` where the separator should be, or NO_END. */
static ALWAYS_INLINE uint32_t end_of_value(enum shape shape, struct finder finder,
                                           const uint8_t *text, struct span rest)
{
    if ((finder.least_size || shape == SHAPE_REQUEST) && UNLIKELY(finder.may_be_dash) &&
        is_dash(finder, text, rest))
        return rest.start + 1;
    if (finder.least_size) {
        if (rest.end - rest.start < finder.least_size ||
            !has_digits(text + rest.start, finder.digits))
            return NO_END;
        rest.start += finder.least_size;
    }
    switch (shape) {
    case SHAPE_TEXT:
    case SHAPE_PROSE:
        return end_of_text(finder, text, rest);
    case SHAPE_REQUEST:
        return end_of_request(text, rest);
    case SHAPE_URL:
    case SHAPE_WORD:
    case SHAPE_ADDRESS:
        return find_either(text, rest.start, rest.end, finder.stop, ' ');
    case SHAPE_LIST:
        return finder.stop == ',' ? end_of_list_before_comma(text, rest) : end_of_list(text, rest);
    case SHAPE_NUMBER:
        return end_of_number(finder, text, rest);
    case SHAPE_STATUS:
        return end_of_status(text, rest);
    case SHAPE_QUOTED:
        return find_unescaped_quote(text, rest.start, rest.end);
    case SHAPE_QUOTED_OR_DASH:
        return end_of_quoted_or_dash(finder, text, rest);
    case SHAPE_BEFORE_PORT:
        rest.end = find_either(text, rest.start, rest.end, finder.next_stop, ' ');
        return find_from_right(text, rest, ':', 1);
    case SHAPE_FROM_RIGHT:
        while (rest.end > rest.start && text[rest.end - 1] == ' ')
            rest.end--;
        return find_from_right(text, rest, finder.stop, finder.later_stops);
    }
    return NO_END;
}

#endif
