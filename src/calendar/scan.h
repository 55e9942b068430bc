/* A place in the text of a time. A "take" moves past what it looks for, if that comes next. */
#ifndef PFCLI_CALENDAR_SCAN_H
#define PFCLI_CALENDAR_SCAN_H

#include "calendar/date.h"

struct scan {
    const uint8_t *start;
    const uint8_t *at;
    const uint8_t *end;
};

static inline struct scan scan_of(struct text text)
{
    return (struct scan){text.data, text.data, text.data + text.size};
}

static inline bool scan_take(struct scan *scan, uint8_t byte)
{
    const bool found = scan->at < scan->end && *scan->at == byte;
    scan->at += found;
    return found;
}

static inline size_t scan_skip_between(struct scan *scan, uint8_t lowest, uint8_t highest)
{
    const uint8_t *start = scan->at;
    while (scan->at < scan->end && *scan->at >= lowest && *scan->at <= highest)
        scan->at++;
    return (size_t)(scan->at - start);
}

/* Takes up to `most` digits. Returns -1 if there is none. */
static inline int scan_take_number(struct scan *scan, size_t most)
{
    if (scan->at == scan->end || !is_digit(*scan->at))
        return -1;
    int number = *scan->at++ - '0';
    while (--most && scan->at < scan->end && is_digit(*scan->at))
        number = number * 10 + (*scan->at++ - '0');
    return number;
}

static inline struct text scan_rest(struct scan scan)
{
    return (struct text){scan.at, (size_t)(scan.end - scan.at)};
}

static inline size_t scan_place(struct scan scan)
{
    return (size_t)(scan.at - scan.start);
}

static inline bool scan_is_done(const struct scan *scan)
{
    return scan->at == scan->end;
}

static inline size_t scan_count_digits(struct scan scan)
{
    return scan_skip_between(&scan, '0', '9');
}

static inline struct text scan_next_word(struct scan scan)
{
    const uint8_t *start = scan.at;
    while (!scan_is_done(&scan) && is_alpha(*scan.at))
        scan.at++;
    return (struct text){start, (size_t)(scan.at - start)};
}

/* The word is in lower case, and the text in any. */
static inline bool scan_take_word(struct scan *scan, const char *word)
{
    if (scan_is_done(scan) || to_lower(*scan->at) != (uint8_t)word[0] ||
        !text_equal_caseless(scan_next_word(*scan), text_of(word)))
        return false;
    scan->at += strlen(word);
    return true;
}

/* Recent locale data puts a narrow no-break space before AM and PM. */
static inline void scan_skip_spaces(struct scan *scan)
{
    scan_skip_between(scan, ' ', ' ');
    if (scan->end - scan->at >= 3 && memcmp(scan->at, "\xe2\x80\xaf", 3) == 0)
        scan->at += 3;
}

static inline bool scan_take_year(struct scan *scan, int *year)
{
    if (scan_count_digits(*scan) != 4)
        return false;
    *year = date_digits(scan->at, 4);
    scan->at += 4;
    return true;
}

#endif
