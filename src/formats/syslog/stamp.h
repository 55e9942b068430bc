/* Recognizing the time and the priority that stamp a line of a system log. The time's value is the
   modifiers' concern. */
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

static ALWAYS_INLINE bool syslog_is_year(struct text word)
{
    return word.size == 4 && (memcmp(word.data, "20", 2) == 0 || memcmp(word.data, "19", 2) == 0) &&
           is_digit(word.data[2]) && is_digit(word.data[3]);
}

/* The names are in lower case, and the word in any. */
static inline bool syslog_is_among(struct text word, const char *const *names)
{
    const uint8_t first = word.size ? to_lower(word.data[0]) : 0;
    while (*names && ((uint8_t) * *names != first || !text_equal_caseless(word, text_of(*names))))
        names++;
    return *names != NULL;
}

/* Whether the word is a facility and a level with `joint` between them, as in auth.info. */
static inline bool syslog_names_priority(struct text word, uint8_t joint)
{
    static const char *const facilities[] = {
        "auth",     "auth|security", "authpriv", "console", "cron",   "daemon", "ftp",
        "kern",     "local0",        "local1",   "local2",  "local3", "local4", "local5",
        "local6",   "local7",        "lpr",      "mail",    "mark",   "news",   "ntp",
        "security", "syslog",        "user",     "uucp",    NULL};
    static const char *const levels[] = {
        "alert", "crit",   "debug", "emerg", "emerg|panic", "err",          "error", "err|error",
        "info",  "notice", "panic", "warn",  "warning",     "warn|warning", NULL};
    struct text facility;
    return text_split(&word, joint, &facility) && syslog_is_among(word, levels) &&
           syslog_is_among(facility, facilities);
}

/* BSD's syslogd -v writes <4.6> or <auth.info>, and BusyBox <38> if it knows no name. */
static ALWAYS_INLINE bool syslog_is_bracketed_priority(struct text word)
{
    if (word.size < strlen("<0>") || word.data[0] != '<' || word.data[word.size - 1] != '>')
        return false;
    return (is_digit(word.data[1]) && is_digit(word.data[word.size - 2])) ||
           syslog_names_priority((struct text){word.data + 1, word.size - 2}, '.');
}

#endif
