#include <config.h>

#include "calendar/zone_text.h"

/* Returns 0 if there is none. Typeset times have U+2212 for a minus. */
static inline int take_sign(struct scan *scan)
{
    if (scan_take(scan, '+'))
        return 1;
    if (scan->end - scan->at >= 3 && memcmp(scan->at, "\xe2\x88\x92", 3) == 0) {
        scan->at += 3;
        return -1;
    }
    return scan_take(scan, '-') ? -1 : 0;
}

/* Takes an offset if one follows. Returns false if it cannot be, or contradicts an earlier one. */
static inline bool take_offset(struct scan *scan, struct timestamp *stamp)
{
    const int sign = take_sign(scan);
    if (!sign)
        return true;
    scan_skip_spaces(scan);
    const int hours = scan_take_number(scan, 2);
    int minutes = 0;
    if (scan_count_digits(*scan) || scan_take(scan, ':')) {
        if (scan_count_digits(*scan) < 2)
            return false;
        minutes = scan_take_number(scan, 2);
        /* PostgreSQL gives the seconds of old offsets. */
        scan_skip_between(scan, '0', ':');
    }
    const int offset = sign * (hours * 60 + minutes);
    if (hours < 0 || hours > 23 || minutes > 59 ||
        (stamp->has_numeric_offset && offset != stamp->offset))
        return false;
    stamp->has_offset = stamp->has_numeric_offset = true;
    stamp->offset = offset;
    return true;
}

static inline bool take_utc(struct scan *scan)
{
    return scan_take_word(scan, "z") || scan_take_word(scan, "utc") ||
           scan_take_word(scan, "gmt") || scan_take_word(scan, "ut");
}

static bool starts_offset(struct scan scan)
{
    if (!take_sign(&scan))
        return false;
    scan_skip_spaces(&scan);
    return scan_count_digits(scan) > 0;
}

/* Takes a name such as CET or Europe/Paris, which gives no offset. In CET-1 and Etc/GMT+1 the sign
   is reversed, so only a full offset may follow at once. AM and PM are too short to be names. */
static bool take_zone_name(struct scan *scan, struct timestamp *stamp)
{
    const uint8_t *name = scan->at;
    bool is_place = false;
    while (!scan_is_done(scan) &&
           (is_alpha(*scan->at) || *scan->at == '/' ||
            (is_place && (*scan->at == '_' || *scan->at == '-') && !starts_offset(*scan))))
        is_place |= *scan->at++ == '/';
    const uint8_t *end = scan->at;
    return end - name >= 3 &&
           (!starts_offset(*scan) || (take_offset(scan, stamp) && scan->at - end >= 5));
}

static inline bool take_utc_and_offset(struct scan *scan, struct timestamp *stamp)
{
    stamp->has_offset |= take_utc(scan);
    return take_offset(scan, stamp);
}

bool zone_text_take(struct scan *scan, bool may_be_named, struct timestamp *stamp)
{
    const uint8_t *start = scan->at;
    return take_utc_and_offset(scan, stamp) &&
           (scan->at > start || (may_be_named && take_zone_name(scan, stamp)));
}

bool zone_text_read_remark(struct text text, struct timestamp *stamp)
{
    struct scan scan = scan_of(text);
    while (!scan_is_done(&scan)) {
        const struct text word = scan_next_word(scan);
        if (starts_offset(scan)) {
            /* Not the 5 of UTC+5.5. */
            if (!take_offset(&scan, stamp) ||
                ((scan_take(&scan, '.') || scan_take(&scan, ',')) && scan_count_digits(scan)))
                return false;
        } else if (word.size && word.data[0] <= 'Z' && take_utc(&scan)) {
            /* GMT Standard Time is London's, also in summer. */
            scan_skip_spaces(&scan);
            stamp->has_offset |= scan_next_word(scan).size == 0;
        } else if (word.size < 3) {
            scan.at += word.size ? word.size : 1;
        } else if (!take_zone_name(&scan, stamp)) {
            return false;
        }
    }
    return true;
}

static bool is_in_capitals(struct text word)
{
    struct scan scan = scan_of(word);
    return word.size && scan_skip_between(&scan, 'A', 'Z') == word.size;
}

/* After an offset, a remark in brackets only names the zone, and may give its winter offset. */
bool zone_text_read_ending(struct scan *scan, struct timestamp *stamp)
{
    for (bool has_name = false;;) {
        scan_skip_spaces(scan);
        const uint8_t *start = scan->at;
        if (!take_utc_and_offset(scan, stamp))
            return false;
        if (scan_is_done(scan))
            return true;
        if (scan->at > start)
            continue;
        if (scan_take(scan, '('))
            return scan->end[-1] == ')' &&
                   (stamp->has_numeric_offset || zone_text_read_remark(scan_rest(*scan), stamp));
        if (stamp->lacks_year && scan_take_year(scan, &stamp->date.year)) {
            stamp->lacks_year = false;
            continue;
        }
        if (has_name || !is_in_capitals(scan_next_word(*scan)) || !take_zone_name(scan, stamp))
            return false;
        has_name = true;
    }
}
