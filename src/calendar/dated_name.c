#include <config.h>

#include "calendar/dated_name.h"

#define ESCAPED_DASH "%2D"

enum {
    YEAR_SIZE = sizeof "2026" - 1,
    MONTH_SIZE = sizeof "2026-11" - 1,
    HOUR_SIZE = sizeof "2026-11-03T14" - 1,
    ESCAPE_SIZE = sizeof ESCAPED_DASH - 1,
};

/* Returns NUL outside the name, also for an index that has wrapped below zero. */
static uint8_t byte_at(struct text name, size_t at)
{
    return at < name.size ? name.data[at] : '\0';
}

static bool is_alphanumeric(uint8_t byte)
{
    return is_digit(byte) || (to_lower(byte) >= 'a' && to_lower(byte) <= 'z');
}

/* The digits of an escape such as %20 are no part of a number. */
static bool starts_number(struct text name, size_t at)
{
    if (!is_digit(byte_at(name, at)) || byte_at(name, at - 1) == '%')
        return false;
    return !is_digit(byte_at(name, at - 1)) || byte_at(name, at - ESCAPE_SIZE) == '%';
}

static bool is_stem(struct text name, size_t at, size_t size)
{
    return (at == 0 || name.data[at - 1] == '/') &&
           (at + size == name.size || name.data[at + size] == '.');
}

/* Much else has a month's shape: part-0001-02, a piece of a UUID, the start of 2026-02-30. */
static bool is_likely_month(struct text name, size_t at)
{
    const uint8_t next = byte_at(name, at + MONTH_SIZE);
    if (is_alphanumeric(next) || (next == '-' && is_digit(byte_at(name, at + MONTH_SIZE + 1))))
        return false;
    const int century = calendar_digits(name.data + at, 2);
    return century == 19 || century == 20 || is_stem(name, at, MONTH_SIZE);
}

/* Reads the longest period that starts here. */
static bool read_mention(struct text name, size_t at, struct mention *mention)
{
    if (byte_at(name, at + YEAR_SIZE) != '-' || !starts_number(name, at))
        return false;
    for (size_t size = min_size(HOUR_SIZE, name.size - at); size >= MONTH_SIZE; size--) {
        if (is_digit(byte_at(name, at + size)))
            continue;
        mention->text = (struct text){name.data + at, size};
        mention->period = calendar_read_bucket(mention->text, &mention->ordinal);
        if (mention->period != PERIOD_NONE)
            return mention->period != PERIOD_MONTH || is_likely_month(name, at);
    }
    return false;
}

bool dated_name_next(struct text name, struct mention *mention)
{
    size_t at = 0;
    if (mention->text.data)
        at = (size_t)(mention->text.data - name.data) + mention->text.size;
    for (; at < name.size; at++)
        if (read_mention(name, at, mention))
            return true;
    return false;
}

static bool contains(const struct mention *outer, const struct mention *inner)
{
    if (outer->period == PERIOD_WEEK && inner->period == PERIOD_DAY)
        return inner->ordinal / 7 == outer->ordinal;
    if (outer->period == PERIOD_WEEK && inner->period == PERIOD_HOUR)
        return inner->ordinal / 24 / 7 == outer->ordinal;
    return outer->text.size <= inner->text.size &&
           memcmp(outer->text.data, inner->text.data, outer->text.size) == 0;
}

/* The size of the folders 2026, 2026/11 or 2026/11/03 here, as far as they match the period. */
static size_t date_folders_size(struct text name, size_t at, struct text period)
{
    size_t matched = 0;
    for (size_t i = 0; i < period.size; i++) {
        if (byte_at(name, at + i) != (period.data[i] == '-' ? '/' : period.data[i]))
            break;
        if (i + 1 >= YEAR_SIZE && byte_at(name, at + i + 1) == '/')
            matched = i + 1;
    }
    return matched && starts_number(name, at) ? matched : 0;
}

struct text dated_name_clock(struct text name, const struct mention *mention)
{
    const size_t start = (size_t)(mention->text.data - name.data) + mention->text.size;
    const uint8_t lead = byte_at(name, start);
    size_t end = start;
    if (is_digit(byte_at(name, start + 1)) && ((mention->period == PERIOD_HOUR && lead == ':') ||
                                               (mention->period == PERIOD_DAY && lead == 'T'))) {
        end++;
        while (is_digit(byte_at(name, end)) || byte_at(name, end) == ':')
            end++;
    }
    return (struct text){name.data + start, end - start};
}

void dated_name_append_rest(struct buffer *out, struct text name, const struct mention *mention)
{
    const struct text clock = dated_name_clock(name, mention);
    for (size_t at = 0; at < name.size;) {
        struct mention other;
        const size_t implied = read_mention(name, at, &other) && contains(&other, mention)
                                   ? other.text.size
                                   : date_folders_size(name, at, mention->text);
        buffer_push(out, implied ? '\0' : name.data[at]);
        at += implied ? implied : 1;
        if (name.data + at == clock.data)
            at += clock.size;
    }
}

bool dated_name_has_dash(struct text name)
{
    for (size_t at = 0; at < name.size; at++) {
        if (name.data[at] == '-' && is_stem(name, at, 1))
            return true;
        const struct text escape = {name.data + at, min_size(ESCAPE_SIZE, name.size - at)};
        if (text_equal(escape, text_of(ESCAPED_DASH)) &&
            !is_alphanumeric(byte_at(name, at + ESCAPE_SIZE)))
            return true;
    }
    return false;
}
