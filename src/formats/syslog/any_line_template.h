/* The general and slower way to split a system log's line. It finds where a time of any spelling
   starts and ends, by asking calendar/timestamp.h about ever more words:

       Nov  3 14:05:09 CET 2026 gate sshd[12]: ...
       Tue Nov  3 14:05:09 2026 auth.info sshd[12]: ...        OpenWrt
       <189>52: edge1: *Nov  3 14:05:09.123 UTC: %SYS-5: ...   Cisco */
#ifndef PFCLI_FORMATS_SYSLOG_ANY_LINE_TEMPLATE_H
#define PFCLI_FORMATS_SYSLOG_ANY_LINE_TEMPLATE_H

#include "calendar/timestamp.h"
#include "formats/syslog/fields_template.h"

/* What stands before a line's host, or before its tag if it has none. */
struct syslog_head {
    struct span time; /* with any colon that ends it */
    struct timestamp stamp;
    struct span host; /* Cisco's routers put it first */
    bool is_from_router;
    bool has_usual_time;
};

static bool ends_in_colon(struct syslog_line line, struct span span)
{
    return span.end > span.start && line.text[span.end - 1] == ':';
}

static struct span without_colon(struct syslog_line line, struct span span)
{
    return (struct span){span.start, span.end - ends_in_colon(line, span)};
}

static bool read_time(struct syslog_line line, struct span time, struct timestamp *stamp)
{
    return timestamp_read(span_text(line.text, without_colon(line, time)), stamp) &&
           stamp->grain <= PERIOD_MINUTE;
}

/* Takes the words up to the clock, which is the first with a colon, or else one word of digits. */
static bool take_time(struct syslog_line line, struct span word, struct syslog_head *head)
{
    enum {
        WORDS_MAX = 6 /* Tuesday, November 3, 2026 at 14:05 */
    };
    head->time = word;
    const uint32_t colon = find_byte(line.text, word.start, line.end, ':');
    if (colon >= word.end && is_digit(line.text[word.start]) && read_time(line, word, &head->stamp))
        return true;
    for (size_t i = 0; i < WORDS_MAX; i++, word = syslog_word_after(line, word.end)) {
        head->time.end = word.end;
        if (colon < word.end)
            return read_time(line, head->time, &head->stamp);
    }
    return false;
}

/* A router may put two counters and its name first, and * or . if its clock is in doubt. */
static bool take_router_time(struct syslog_line line, struct span word, struct syslog_head *head)
{
    head->is_from_router = true;
    for (size_t i = 0; i < 3 && ends_in_colon(line, word); i++) {
        const struct span name = without_colon(line, word);
        if (text_run_size(span_text(line.text, name), "0123456789") < name.end - name.start)
            head->host = name;
        word = syslog_word_after(line, word.end);
    }
    if (word.start < word.end && (line.text[word.start] == '*' || line.text[word.start] == '.'))
        word.start++;
    return take_time(line, word, head);
}

/* Whether a word after the clock belongs to the time, given that it can be read so, as `longer`.
   A host may be named 2026 or TEST, so most words belong only if another is left to be the host:

       Nov  3 14:05:09 2026 gate sshd: ...     2026 is the year
       Nov  3 14:05:09 2026 sshd: ...          2026 is the host */
static bool continues_time(struct syslog_line line, const struct syslog_head *head,
                           struct span word, const struct timestamp *longer)
{
    const struct text name = span_text(line.text, word);
    const struct span next = syslog_word_after(line, word.end);
    if (name.data[0] == '+' || name.data[0] == '-')
        return true;
    if (name.data[0] == '(') /* BusyBox's (none) */
        return false;
    if (head->is_from_router)
        return true;
    if (ends_in_colon(line, word))
        return next.start < next.end && line.text[next.start] == '%';
    /* After a weekday, ctime() always ends with the year, and systemd with the zone. */
    const bool follows_clock = head->stamp.fine_end == head->time.end - head->time.start;
    if (longer->has_weekday && !longer->lacks_year && (follows_clock || head->stamp.lacks_year))
        return true;
    static const char *const halves_of_day[] = {"am", "pm", NULL};
    static const char *const universal_zones[] = {"utc", "gmt", NULL};
    if (!head->has_usual_time && syslog_is_among(name, halves_of_day))
        return true;
    if (next.end == line.end || is_tag(line.text, next) || starts_remark(line, next) ||
        syslog_names_priority(span_text(line.text, next), '.'))
        return false;
    return syslog_is_year(name) || syslog_is_year(span_text(line.text, next)) ||
           syslog_is_among(name, universal_zones) || syslog_is_among(name, halves_of_day) ||
           (!head->has_usual_time && !head->stamp.has_offset &&
            is_tag(line.text, syslog_word_after(line, next.end)));
}

/* Adds any zone and year that follow the clock. Returns the word after them. */
static struct span finish_time(struct syslog_line line, struct syslog_head *head)
{
    enum {
        WORDS_MAX = 4 /* PM +0100 CET 2026 */
    };
    struct span word = syslog_word_after(line, head->time.end);
    for (size_t i = 0; i < WORDS_MAX && word.start < word.end; i++) {
        struct timestamp longer;
        if (ends_in_colon(line, head->time) || line.text[word.start] >= 'a' ||
            !read_time(line, (struct span){head->time.start, word.end}, &longer) ||
            !continues_time(line, head, word, &longer))
            break;
        head->time.end = word.end;
        head->stamp = longer;
        word = syslog_word_after(line, word.end);
    }
    return word;
}

/* OpenWrt's logread has ctime()'s time, with -t an [epoch], and then a priority but no host.
   Returns the word after the priority, or the same word. */
static struct span skip_openwrt_priority(struct syslog_line line, struct span word)
{
    const struct span priority =
        line.text[word.start] == '[' ? syslog_word_after(line, word.end) : word;
    return syslog_names_priority(span_text(line.text, priority), '.')
               ? syslog_word_after(line, priority.end)
               : word;
}

/* Over TCP, a line may start with its size, as in `83 <40>1`. Returns where the rest starts. */
static uint32_t skip_size(const uint8_t *text, struct span line)
{
    uint32_t at = line.start;
    while (at < line.end && is_digit(text[at]))
        at++;
    const bool has_size = at < line.end && text[at] == ' ' &&
                          syslog_priority_size(span_text(text, (struct span){at + 1, line.end}));
    return has_size ? at + 1 : line.start;
}

#define NO_TIME "it does not start with a time, as the lines of a system log do"
#define CUT_SHORT "the line of the system log is cut short"

/* Returns NULL, or how the line is malformed. */
static const char *syslog_split_any_line(struct syslog_line line, struct span span)
{
    const uint8_t *text = line.text;
    span.start = skip_size(text, span);
    const struct syslog_stamp usual = syslog_find_stamp(span_text(text, span));
    struct syslog_head head = {.host = {span.start, span.start}, .has_usual_time = usual.last_word};
    if (usual.last_word) {
        head.time = (struct span){span.start + usual.start,
                                  find_byte(text, span.start + usual.last_word, span.end, ' ')};
        if (usual.is_rfc5424)
            return split_rfc5424(line, head.time) ? NULL : CUT_SHORT;
    } else {
        const uint32_t start = span.start + syslog_priority_size(span_text(text, span));
        const struct span first = {start, find_byte(text, start, span.end, ' ')};
        if (start == span.end ||
            (!take_time(line, first, &head) && !take_router_time(line, first, &head)))
            return NO_TIME;
    }
    struct span word = finish_time(line, &head);
    if (head.is_from_router && !ends_in_colon(line, head.time))
        return NO_TIME;
    if (syslog_is_bracketed_priority(span_text(text, word)))
        word = syslog_word_after(line, word.end);
    if (word.end == span.end && !head.is_from_router)
        return CUT_SHORT;
    syslog_set(line, SYSLOG_TIME, without_colon(line, head.time));

    const struct span tag = head.stamp.has_weekday ? skip_openwrt_priority(line, word) : word;
    if (head.is_from_router || tag.start > word.start) {
        syslog_set(line, SYSLOG_HOST, head.host);
        split_from_tag(line, tag);
    } else {
        split_from_host(line, word, syslog_word_after(line, word.end));
    }
    return NULL;
}

#endif
