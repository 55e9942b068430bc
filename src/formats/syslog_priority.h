/* The spellings of a syslog priority, which may also stand before logfmt's first key. */
#ifndef PFCLI_FORMATS_SYSLOG_PRIORITY_H
#define PFCLI_FORMATS_SYSLOG_PRIORITY_H

#include "base/text.h"
#include "simd/bits.h"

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
