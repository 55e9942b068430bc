/* Splitting what follows the time in a system log's line. Here a tag is syslog's name for the word
   that has the program and its pid, as in `sshd[12]:`. */
#ifndef PFCLI_FORMATS_SYSLOG_FIELDS_TEMPLATE_H
#define PFCLI_FORMATS_SYSLOG_FIELDS_TEMPLATE_H

#include <assert.h>

#include "formats/syslog/line.h"
#include "lines/rules.h"
#include "simd/find_template.h"

struct syslog_line {
    const uint8_t *text;
    const uint8_t *slots;
    uint32_t used; /* a bit for each field */
    struct text *values;
    uint32_t end;
};

static ALWAYS_INLINE void syslog_set(struct syslog_line line, enum syslog_field field,
                                     struct span span)
{
    assert(span.start <= span.end && span.end <= line.end);
    if (line.used >> field & 1)
        line.values[line.slots[field]] = span_text(line.text, span_trim(line.text, span));
}

/* The word after the one that ends at `from`. It is empty at the line's end. */
static ALWAYS_INLINE struct span syslog_word_after(struct syslog_line line, uint32_t from)
{
    from += from < line.end;
    while (UNLIKELY(line.text[from] == ' ') && from < line.end)
        from++;
    return (struct span){from, find_byte(line.text, from, line.end, ' ')};
}

/* Passes over `-`, or `[id name="value"...]...`. Returns 0 if neither stands there whole. */
static uint32_t structured_data_end(const uint8_t *text, uint32_t at, uint32_t end)
{
    if (at == end || text[at] != '[')
        return at < end && text[at] == '-' ? at + 1 : 0;
    for (;;) {
        at = find_either(text, at, end, ']', '"');
        const bool closes = at < end && text[at] == ']';
        if (!closes && at < end)
            at = find_unescaped_quote(text, at + 1, end);
        if (at++ == end)
            return 0;
        if (closes && (at == end || text[at] != '['))
            return at;
    }
}

/* Heroku's drains leave out the structured data, so a message may start with a bracket. They are
   known by a dyno's name in place of the pid, as in `app web.1` or `heroku router`. */
static NEVER_INLINE bool is_from_heroku(const uint8_t *text, struct span rest)
{
    struct text words = span_text(text, rest);
    struct text program;
    struct text pid;
    text_split(&words, ' ', &program);
    text_split(&words, ' ', &pid);
    return (text_equal(program, text_of("app")) || text_equal(program, text_of("heroku"))) &&
           pid.size && pid.data[0] >= 'a' && (text_starts(words, "- ") || text_is_dash(words)) &&
           !text_starts(words, "- - ") && !text_equal(words, text_of("- -"));
}

/* Takes the word that holds the time. Returns false if the line ends before its message can. */
static ALWAYS_INLINE bool split_rfc5424(struct syslog_line line, struct span word)
{
    const uint8_t *text = line.text;
    uint32_t starts[SYSLOG_MESSAGE];
#pragma GCC unroll 4
    for (enum syslog_field field = SYSLOG_TIME; field < SYSLOG_MESSAGE; field++) {
        const bool is_nil = text_is_dash(span_text(text, word));
        syslog_set(line, field, (struct span){word.start + is_nil, word.end});
        starts[field] = word.start;
        word = syslog_word_after(line, word.end);
    }
    const bool lacks_data = UNLIKELY(text[starts[SYSLOG_PID]] >= 'a') &&
                            is_from_heroku(text, (struct span){starts[SYSLOG_PROGRAM], line.end});
    const uint32_t data_end =
        lacks_data ? word.end
                   : structured_data_end(text, syslog_word_after(line, word.end).start, line.end);
    if (!data_end)
        return false;
    struct span message = span_trim(text, (struct span){data_end, line.end});
    if (message.end - message.start >= BOM_SIZE && starts_with_bom(text + message.start))
        message.start += BOM_SIZE;
    syslog_set(line, SYSLOG_MESSAGE, message);
    return true;
}

/* Sets the program, the pid and the message. Lines such as `-- MARK --` are all message. */
static ALWAYS_INLINE void split_from_tag(struct syslog_line line, struct span word)
{
    const uint8_t *text = line.text;
    struct span program = {word.start, find_either(text, word.start, word.end, '[', ':')};
    struct span pid = {program.end, program.end};
    uint32_t tag_end = program.end;
    if (program.end < word.end && text[program.end] == '[') {
        /* A search from the word's start need not wait for the one above. */
        pid = (struct span){program.end + 1, find_byte(text, word.start, word.end, ']')};
        if (UNLIKELY(pid.end < pid.start))
            pid.end = find_byte(text, program.end, word.end, ']');
        tag_end = pid.end + (pid.end + 1 < word.end && text[pid.end + 1] == ':');
    }
    if (UNLIKELY(tag_end == word.end || program.end == word.start)) {
        program = pid = (struct span){word.start, word.start};
        tag_end = word.start - 1;
        /* Cisco's firewalls write `host : %ASA-6-302013: message`. */
        const struct span code = syslog_word_after(line, word.end);
        if (text_starts(span_text(text, (struct span){word.start, code.end}), ": %") &&
            text[code.end - 1] == ':') {
            tag_end = code.end - 1;
            program = (struct span){code.start, tag_end};
        }
    }
    syslog_set(line, SYSLOG_PROGRAM, program);
    syslog_set(line, SYSLOG_PID, pid);
    syslog_set(line, SYSLOG_MESSAGE, (struct span){tag_end + 1, line.end});
}

/* As in `sshd:` or `sshd[12]`. An IPv6 address may end in two colons, but not in one. */
static ALWAYS_INLINE bool is_tag(const uint8_t *text, struct span word)
{
    const uint8_t last = text[word.end - 1];
    if (!UNLIKELY(last == ']'))
        return last == ':' && text[word.end - 2] != ':';
    uint32_t pid = word.end - 1;
    while (pid > word.start && is_digit(text[pid - 1]))
        pid--;
    return pid > word.start + 1 && text[pid - 1] == '[';
}

/* `last message repeated 3 times` and `-- MARK --`, which some daemons write without a host. */
static ALWAYS_INLINE bool starts_remark(struct syslog_line line, struct span word)
{
    const struct text rest = span_text(line.text, (struct span){word.start, line.end});
    if (UNLIKELY(memcmp(rest.data, "last", 4) == 0))
        return text_starts(rest, "last message repeated ");
    return UNLIKELY(rest.data[0] == '-') && text_starts(rest, "--");
}

/* As in BusyBox's `auth.info`, or AIX's `daemon:info`. The latter could also be a tag and the
   first word of its message, so another tag must follow it. */
static bool is_priority_after_host(struct syslog_line line, struct span word)
{
    const struct text name = span_text(line.text, word);
    return syslog_names_priority(name, '.') || syslog_is_bracketed_priority(name) ||
           (syslog_names_priority(name, ':') && word.end < line.end &&
            is_tag(line.text, syslog_word_after(line, word.end)));
}

/* Sets the host and all later fields, given the first two words after the time. */
static ALWAYS_INLINE void split_from_host(struct syslog_line line, struct span host,
                                          struct span next)
{
    /* Local senders name no host. */
    const bool has_host = !is_tag(line.text, host) && !starts_remark(line, host);
    syslog_set(line, SYSLOG_HOST, (struct span){host.start, has_host ? host.end : host.start});
    if (line.used >> SYSLOG_PROGRAM == 0)
        return;
    if (UNLIKELY(line.text[next.end - 1] != ':') && has_host && is_priority_after_host(line, next))
        next = syslog_word_after(line, next.end);
    split_from_tag(line, has_host ? next : host);
}

#endif
