#include <config.h>

#include "calendar/dated_name.h"

#include <stdlib.h>

#include "base/arena.h"
#include "base/memory.h"

#define ESCAPED_DASH "%2D"

enum {
    YEAR_SIZE = sizeof "2026" - 1,
    MONTH_SIZE = sizeof "2026-11" - 1,
    MINUTE_SIZE = sizeof "2026-11-03T14:05" - 1,
    ESCAPE_SIZE = sizeof ESCAPED_DASH - 1,
    /* More periods than this in one name are not searched for in all the others. */
    SHARED_MAX = 8
};

/* A period that a name spells. */
struct mention {
    struct text text; /* a part of the name */
    enum period period;
};

/* Returns NUL outside the name, also for an index that has wrapped below zero. */
static uint8_t byte_at(struct text name, size_t at)
{
    return at < name.size ? name.data[at] : '\0';
}

/* The digits of an escape such as %20 are no part of a number. */
static bool starts_number(struct text name, size_t at)
{
    if (!is_digit(byte_at(name, at)) || byte_at(name, at - 1) == '%')
        return false;
    return !is_digit(byte_at(name, at - 1)) || byte_at(name, at - ESCAPE_SIZE) == '%';
}

/* Whether these bytes are all of a part of the path, up to its end or a dot. */
static bool is_stem(struct text name, size_t at, size_t size)
{
    return (at == 0 || name.data[at - 1] == '/') &&
           (at + size == name.size || name.data[at + size] == '.');
}

/* Much else has a month's shape: part-0001-02, a piece of a UUID, the start of 2026-02-30. */
static bool is_likely_month(struct text name, size_t at)
{
    const uint8_t next = byte_at(name, at + MONTH_SIZE);
    if (is_alnum(next) || (next == '-' && is_digit(byte_at(name, at + MONTH_SIZE + 1))))
        return false;
    const int century = date_digits(name.data + at, 2);
    return century == 19 || century == 20 || is_stem(name, at, MONTH_SIZE);
}

/* Reads the longest period that starts here. */
static bool read_mention(struct text name, size_t at, struct mention *mention)
{
    if (byte_at(name, at + YEAR_SIZE) != '-' || !starts_number(name, at))
        return false;
    for (size_t size = min_size(MINUTE_SIZE, name.size - at); size >= MONTH_SIZE; size--) {
        if (is_digit(byte_at(name, at + size)))
            continue;
        mention->text = (struct text){name.data + at, size};
        mention->period = period_of_name(mention->text);
        if (mention->period != PERIOD_NONE)
            return mention->period != PERIOD_MONTH || is_likely_month(name, at);
    }
    return false;
}

/* Moves to the name's next period, or from all zero to its first. Returns false at the end. */
static bool next_mention(struct text name, struct mention *mention)
{
    size_t at = 0;
    if (mention->text.data)
        at = (size_t)(mention->text.data - name.data) + mention->text.size;
    for (; at < name.size; at++)
        if (read_mention(name, at, mention))
            return true;
    return false;
}

static bool contains(const struct mention *outer, struct text inner)
{
    uint8_t name[PERIOD_NAME_MAX];
    return period_can_make(period_of_name(inner), outer->period) &&
           text_equal(outer->text, (struct text){name, period_coarsen(inner, outer->period, name)});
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

/* The size of a time of day that is not spelled as a period: T1430 after a day, or seconds. */
static size_t clock_size(struct text name, size_t start)
{
    const uint8_t lead = byte_at(name, start);
    if ((lead != 'T' && lead != ':') || !is_digit(byte_at(name, start + 1)))
        return 0;
    size_t end = start + 1;
    while (is_digit(byte_at(name, end)) || byte_at(name, end) == ':')
        end++;
    return end - start;
}

void dated_name_append_rest(struct buffer *out, struct text name, struct text period)
{
    for (size_t at = 0; at < name.size;) {
        struct mention other;
        size_t implied;
        if (name.data + at == period.data)
            implied = period.size + clock_size(name, at + period.size);
        else if (read_mention(name, at, &other) && contains(&other, period))
            implied = other.text.size;
        else
            implied = date_folders_size(name, at, period);
        buffer_push(out, implied ? '*' : name.data[at]);
        at += implied ? implied : 1;
    }
}

/* Whether the name has "-" for a part, bare or as files/slotted_name.h spells that key. */
static bool has_dash(struct text name)
{
    for (size_t at = 0; at < name.size; at++) {
        if (name.data[at] == '-' && is_stem(name, at, 1))
            return true;
        if (text_starts(text_after(name, at), ESCAPED_DASH) &&
            !is_alnum(byte_at(name, at + ESCAPE_SIZE)))
            return true;
    }
    return false;
}

/* The periods of the first name that all others have too. */
struct shared {
    struct text periods[SHARED_MAX];
    size_t count;
};

static struct shared find_shared(const char *const *names, size_t count)
{
    struct shared shared = {0};
    struct mention mention = {0};
    for (size_t tried = 0; count && tried < SHARED_MAX; tried++) {
        if (!next_mention(text_of(names[0]), &mention))
            break;
        bool is_everywhere = true;
        for (size_t i = 1; is_everywhere && i < count; i++) {
            is_everywhere = false;
            for (struct mention other = {0};
                 !is_everywhere && next_mention(text_of(names[i]), &other);)
                is_everywhere = text_equal(other.text, mention.text);
        }
        if (is_everywhere)
            shared.periods[shared.count++] = mention.text;
    }
    return shared;
}

/* The finest period of the name, and of several the first or the last. Each shared period is passed
   over only once, so that backup-2026-11-03/2026-11-03.hyll keeps its day. */
static struct text period_of(struct text name, struct shared shared, bool takes_first)
{
    struct mention best = {0};
    for (struct mention mention = {0}; next_mention(name, &mention);) {
        size_t i = 0;
        while (i < shared.count && !text_equal(shared.periods[i], mention.text))
            i++;
        if (i < shared.count)
            shared.periods[i] = shared.periods[--shared.count];
        else if (!best.period || mention.period + takes_first <= best.period)
            best = mention;
    }
    if (best.period)
        return best.text;
    for (size_t at = 0; at + YEAR_SIZE <= name.size; at++) {
        const struct text year = {name.data + at, YEAR_SIZE};
        if (is_stem(name, at, YEAR_SIZE) && !text_has(text_after(name, at), '/') &&
            period_of_name(year))
            return year;
    }
    return name.size > 1 && has_dash(name) ? text_of("-") : (struct text){0};
}

static int by_bytes(const void *left, const void *right)
{
    return text_compare(*(const struct text *)left, *(const struct text *)right);
}

/* How many different names are left without these periods. */
static size_t count_rests(const char *const *names, const struct text *periods, size_t count)
{
    struct text *rests = memory_resize(NULL, count, sizeof *rests);
    struct arena texts = {0};
    struct buffer rest = {0};
    for (size_t i = 0; i < count; i++) {
        rest.size = 0;
        if (period_of_name(periods[i]))
            dated_name_append_rest(&rest, text_of(names[i]), periods[i]);
        buffer_push(&rest, '/');
        rests[i] = arena_copy(&texts, buffer_text(&rest));
    }
    qsort(rests, count, sizeof *rests, by_bytes);
    size_t different = 0;
    for (size_t i = 0; i < count; i++)
        different += i == 0 || !text_equal(rests[i], rests[i - 1]);
    buffer_free(&rest);
    arena_free(&texts);
    free(rests);
    return different;
}

struct text *dated_name_periods(const char *const *names, size_t count)
{
    struct shared shared = find_shared(names, count);
    bool has_own = false;
    for (size_t i = 0; shared.count && !has_own && i < count; i++)
        has_own = period_of_name(period_of(text_of(names[i]), shared, false)) != PERIOD_NONE;
    if (!has_own)
        shared.count = 0;

    struct text *firsts = memory_resize(NULL, count, sizeof *firsts);
    struct text *lasts = memory_resize(NULL, count, sizeof *lasts);
    bool differ = false;
    for (size_t i = 0; i < count; i++) {
        firsts[i] = period_of(text_of(names[i]), shared, true);
        lasts[i] = period_of(text_of(names[i]), shared, false);
        differ |= !text_equal(firsts[i], lasts[i]);
    }
    const bool takes_firsts =
        differ && count_rests(names, firsts, count) < count_rests(names, lasts, count);
    free(takes_firsts ? lasts : firsts);
    return takes_firsts ? firsts : lasts;
}
