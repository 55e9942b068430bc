/* Recognizing the time that starts a line of a system log. Its value is the modifiers' concern. */
#ifndef PFCLI_FORMATS_SYSLOG_STAMP_H
#define PFCLI_FORMATS_SYSLOG_STAMP_H

#include "base/text.h"
#include "simd/bits.h"

struct syslog_stamp {
    uint32_t start;
    uint32_t last_word; /* somewhere in it, or 0 if the line has no stamp */
    bool is_rfc5424;
};

static ALWAYS_INLINE bool syslog_has_clock(struct text line, size_t at)
{
    return at + strlen("14:05:09") <= line.size && line.data[at + 2] == ':' &&
           line.data[at + 5] == ':' && is_digit(line.data[at]) && is_digit(line.data[at + 7]);
}

/* The size of a leading `<34>`, or 0. */
static ALWAYS_INLINE uint32_t syslog_priority_size(struct text line)
{
    if (line.size == 0 || line.data[0] != '<')
        return 0;
    uint32_t end = 1;
    while (end < line.size && end < strlen("<191") && is_digit(line.data[end]))
        end++;
    return end > 1 && end < line.size && line.data[end] == '>' ? end + 1 : 0;
}

static ALWAYS_INLINE struct syslog_stamp syslog_find_stamp(struct text line)
{
    struct syslog_stamp stamp = {.start = syslog_priority_size(line)};
    if (line.size < stamp.start + strlen("1 - - - - - -"))
        return stamp;
    stamp.is_rfc5424 = memcmp(line.data + stamp.start, "1 ", 2) == 0;
    stamp.start += stamp.is_rfc5424 ? 2 : 0;

    const uint8_t *at = line.data + stamp.start;
    uint32_t clock = stamp.start;
    if (at[4] == '-' && at[7] == '-' && at[10] == 'T') {
        clock += (uint32_t)strlen("2026-11-03T");
    } else if (stamp.is_rfc5424) {
        stamp.last_word = memcmp(at, "- ", 2) == 0 ? stamp.start : 0;
        return stamp;
    } else if (at[3] == ' ' && at[0] >= 'A' && is_digit(at[at[5] == ' ' ? 4 : 5])) {
        clock += (uint32_t)(at[5] == ' ' ? strlen("Nov 3 ") : strlen("Nov 03 "));
    } else {
        return stamp;
    }
    stamp.last_word = syslog_has_clock(line, clock) ? clock : 0;
    return stamp;
}

#endif
