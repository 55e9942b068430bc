/* Splitting the lines of a system log, which have one of two shapes:

       [<priority>]time [host] [program[[pid]]:] message
       [<priority>]1 time host program pid message-id structured-data [message]      RFC 5424 */
#include <config.h>

#include "formats/syslog/plan.h"

#include "formats/syslog/stamp.h"
#include "simd/find_template.h"

struct syslog_line {
    const uint8_t *text;
    struct syslog_plan plan;
    struct text *values;
    uint32_t end;
};

static ALWAYS_INLINE void syslog_set(const struct syslog_line *line, enum syslog_field field,
                                     struct span span)
{
    if (line->plan.used >> field & 1)
        line->values[line->plan.slots[field]] = span_text(line->text, span_trim(line->text, span));
}

/* The word after the one that ends at `from`. It is empty at the line's end. */
static ALWAYS_INLINE struct span syslog_word_after(const struct syslog_line *line, uint32_t from)
{
    from += from < line->end;
    while (UNLIKELY(line->text[from] == ' ') && from < line->end)
        from++;
    return (struct span){from, find_byte(line->text, from, line->end, ' ')};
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

static bool split_rfc5424(const struct syslog_line *line, struct span word)
{
    const uint8_t *text = line->text;
    for (enum syslog_field field = SYSLOG_TIME; field < SYSLOG_MESSAGE; field++) {
        const bool is_nil = word.end == word.start + 1 && text[word.start] == '-';
        syslog_set(line, field, (struct span){word.start + is_nil, word.end});
        word = syslog_word_after(line, word.end);
    }
    const uint32_t data_end =
        structured_data_end(text, syslog_word_after(line, word.end).start, line->end);
    if (!data_end)
        return false;
    struct span message = span_trim(text, (struct span){data_end, line->end});
    if (message.end - message.start >= BOM_SIZE && starts_with_bom(text + message.start))
        message.start += BOM_SIZE;
    syslog_set(line, SYSLOG_MESSAGE, message);
    return true;
}

/* Lines such as `-- MARK --` have no tag, and are all message. */
static ALWAYS_INLINE void split_from_tag(const struct syslog_line *line, struct span word)
{
    const uint8_t *text = line->text;
    struct span program = {word.start, find_either(text, word.start, word.end, '[', ':')};
    struct span pid = {program.end, program.end};
    uint32_t tag_end = program.end;
    if (program.end < word.end && text[program.end] == '[') {
        pid = (struct span){program.end + 1, find_byte(text, program.end, word.end, ']')};
        tag_end = pid.end + (pid.end + 1 < word.end && text[pid.end + 1] == ':');
    }
    if (UNLIKELY(tag_end == word.end || program.end == word.start)) {
        program = pid = (struct span){word.start, word.start};
        tag_end = word.start - 1;
    }
    syslog_set(line, SYSLOG_PROGRAM, program);
    syslog_set(line, SYSLOG_PID, pid);
    syslog_set(line, SYSLOG_MESSAGE, (struct span){tag_end + 1, line->end});
}

/* Returns NULL, or how the line is malformed. */
static ALWAYS_INLINE const char *split_line(const struct syslog_line *line, struct span span)
{
    const uint8_t *text = line->text;
    const struct syslog_stamp stamp = syslog_find_stamp(span_text(text, span));
    if (UNLIKELY(!stamp.last_word))
        return "it does not start with a time, as the lines of a system log do";
    const struct span time = {span.start + stamp.start,
                              find_byte(text, span.start + stamp.last_word, span.end, ' ')};
    const char *const cut_short = "the line of the system log is cut short";
    if (stamp.is_rfc5424)
        return split_rfc5424(line, time) ? NULL : cut_short;

    const struct span host = syslog_word_after(line, time.end);
    if (UNLIKELY(host.end == span.end))
        return cut_short;
    /* Local senders name no host. An IPv6 address may end in two colons, but not in one. */
    const bool has_host = text[host.end - 1] != ':' || text[host.end - 2] == ':';
    syslog_set(line, SYSLOG_TIME, time);
    syslog_set(line, SYSLOG_HOST, (struct span){host.start, has_host ? host.end : host.start});
    if (line->plan.used >> SYSLOG_PROGRAM)
        split_from_tag(line, has_host ? syslog_word_after(line, host.end) : host);
    return NULL;
}

static void split_syslog(void *context, struct records *records, size_t count)
{
    (void)context;
    struct syslog_line line = {records->text.data,
                               *(const struct syslog_plan *)records->query->plan,
                               .values = records->values};
    for (size_t i = 0; i < count; i++, line.values += records->width) {
        line.end = records->spans[i].end;
        const char *flaw = split_line(&line, records->spans[i]);
        if (UNLIKELY(flaw))
            records_reject(records, i, flaw);
    }
}

bool KERNEL(syslog_scan)(struct records *records)
{
    return records_from_lines(records, true, split_syslog, NULL);
}
