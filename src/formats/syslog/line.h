/* The fields of a system log, and a quick look at how a line starts. */
#ifndef PFCLI_FORMATS_SYSLOG_LINE_H
#define PFCLI_FORMATS_SYSLOG_LINE_H

#include "formats/syslog_priority.h"

/* In the order of a line. */
enum syslog_field {
    SYSLOG_TIME,
    SYSLOG_HOST,
    SYSLOG_PROGRAM,
    SYSLOG_PID,
    SYSLOG_MESSAGE,
    SYSLOG_FIELD_COUNT,
};

/* Offsets into a line. */
struct syslog_stamp {
    uint32_t start;     /* of the time */
    uint32_t last_word; /* somewhere in the time's last word, or 0 if there is no usual time */
    bool is_rfc5424;
};

static ALWAYS_INLINE bool syslog_has_clock(struct text line, size_t at)
{
    return at + strlen("14:05:09") <= line.size && line.data[at + 2] == ':' &&
           line.data[at + 5] == ':' && is_digit(line.data[at]) && is_digit(line.data[at + 7]);
}

/* Knows the usual times, `Nov  3 14:05:09` and `2026-11-03T14:05:09`, by punctuation alone. */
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

static ALWAYS_INLINE bool syslog_is_year(struct text word)
{
    return word.size == 4 && (memcmp(word.data, "20", 2) == 0 || memcmp(word.data, "19", 2) == 0) &&
           is_digit(word.data[2]) && is_digit(word.data[3]);
}

#endif
