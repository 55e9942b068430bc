/* Splitting the lines of a system log, which have one of two shapes:

       [<priority>]time [zone] [year] [<auth.info>] [host] [auth.info] [program[[pid]]:] message
       [<priority>]1 time host program pid message-id structured-data [message]      RFC 5424 */
#include <config.h>

#include "formats/syslog/plan.h"

#include "base/prefix.h"
#include "formats/syslog/stamp.h"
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

static bool split_rfc5424(struct syslog_line line, struct span word)
{
    const uint8_t *text = line.text;
    for (enum syslog_field field = SYSLOG_TIME; field < SYSLOG_MESSAGE; field++) {
        const bool is_nil = word.end == word.start + 1 && text[word.start] == '-';
        syslog_set(line, field, (struct span){word.start + is_nil, word.end});
        word = syslog_word_after(line, word.end);
    }
    const uint32_t data_end =
        structured_data_end(text, syslog_word_after(line, word.end).start, line.end);
    if (!data_end)
        return false;
    struct span message = span_trim(text, (struct span){data_end, line.end});
    if (message.end - message.start >= BOM_SIZE && starts_with_bom(text + message.start))
        message.start += BOM_SIZE;
    syslog_set(line, SYSLOG_MESSAGE, message);
    return true;
}

/* Lines such as `-- MARK --` have no tag, and are all message. */
static ALWAYS_INLINE void split_from_tag(struct syslog_line line, struct span word)
{
    const uint8_t *text = line.text;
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

/* The daemon's own remarks, which some daemons write without a host. */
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

/* As in +0100, -05:00, UTC or CEST. */
static ALWAYS_INLINE bool looks_like_zone(struct text word)
{
    if (word.size < strlen("UTC") || word.size > strlen("+01:00"))
        return false;
    if (word.data[0] == '+' || word.data[0] == '-')
        return is_digit(word.data[1]) && is_digit(word.data[word.size - 1]);
    return word.data[word.size - 1] == 'T' || text_equal(word, text_of("UTC"));
}

/* Whether a word after the clock still belongs to the time. A host may be named 2026 or TEST, so
   such a word does only if it leaves another to be the host. */
static bool continues_time(struct syslog_line line, struct span time, struct span word)
{
    const struct text name = span_text(line.text, word);
    const struct span next = syslog_word_after(line, word.end);
    const bool is_year = syslog_is_year(name);
    if (!is_year && !looks_like_zone(name))
        return false;
    if (name.data[0] == '+' || name.data[0] == '-')
        return true;
    if (is_digit(line.text[time.start]) || next.end == line.end || is_tag(line.text, next) ||
        starts_remark(line, next) || syslog_names_priority(span_text(line.text, next), '.'))
        return false;
    if (is_year)
        return !syslog_is_year((struct text){line.text + time.end - 4, 4});
    return syslog_is_year(span_text(line.text, next)) || text_equal(name, text_of("UTC")) ||
           text_equal(name, text_of("GMT"));
}

/* The time, with any zone and year that follow its clock. */
static struct span whole_time(struct syslog_line line, struct span time)
{
    struct span word = syslog_word_after(line, time.end);
    for (; continues_time(line, time, word); word = syslog_word_after(line, word.end))
        time.end = word.end;
    return time;
}

/* Finds where three words end, if one block holds them with single spaces between. */
static ALWAYS_INLINE bool find_usual_words(struct syslog_line line, uint32_t from, uint32_t ends[3])
{
    uint64_t spaces = block_equal(block_load(line.text + from), ' ') & mask_below(line.end - from);
    ends[0] = from + mask_first(spaces);
    spaces = mask_without_first(spaces);
    ends[1] = from + mask_first(spaces);
    spaces = mask_without_first(spaces);
    ends[2] = from + mask_first(spaces);
    return spaces && ends[1] > ends[0] + 1 && ends[2] > ends[1] + 1;
}

/* Returns NULL, or how the line is malformed. */
static ALWAYS_INLINE const char *split_line(struct syslog_line line, struct span span)
{
    const uint8_t *text = line.text;
    const struct syslog_stamp stamp = syslog_find_stamp(span_text(text, span));
    if (UNLIKELY(!stamp.last_word))
        return "it does not start with a time, as the lines of a system log do";
    uint32_t ends[3];
    const uint32_t from = span.start + stamp.last_word;
    bool is_usual = find_usual_words(line, from, ends);
    struct span time = {span.start + stamp.start,
                        is_usual ? ends[0] : find_byte(text, from, span.end, ' ')};
    const char *const cut_short = "the line of the system log is cut short";
    if (stamp.is_rfc5424)
        return split_rfc5424(line, time) ? NULL : cut_short;

    struct span host =
        is_usual ? (struct span){ends[0] + 1, ends[1]} : syslog_word_after(line, time.end);
    const struct text word = span_text(text, host);
    /* This spares the call for nearly every host. */
    if (UNLIKELY(text[host.start] < 'a' &&
                 (text[host.start] == '<' || syslog_is_year(word) || looks_like_zone(word)))) {
        time = whole_time(line, time);
        host = syslog_word_after(line, time.end);
        if (syslog_is_bracketed_priority(span_text(text, host)))
            host = syslog_word_after(line, host.end);
        is_usual = false;
    }
    if (UNLIKELY(host.end == span.end))
        return cut_short;
    /* Local senders name no host. */
    const bool has_host = !is_tag(text, host) && !starts_remark(line, host);
    syslog_set(line, SYSLOG_TIME, time);
    syslog_set(line, SYSLOG_HOST, (struct span){host.start, has_host ? host.end : host.start});
    if (line.used >> SYSLOG_PROGRAM == 0)
        return NULL;
    struct span next =
        is_usual ? (struct span){ends[1] + 1, ends[2]} : syslog_word_after(line, host.end);
    if (UNLIKELY(text[next.end - 1] != ':') && is_priority_after_host(line, next))
        next = syslog_word_after(line, next.end);
    split_from_tag(line, has_host ? next : host);
    return NULL;
}

static void split_syslog(void *context, struct records *records, size_t count)
{
    (void)context;
    const struct syslog_plan *plan = records->query->plan;
    const size_t width = records->width;
    struct syslog_line line = {records->text.data, plan->slots, plan->used,
                               .values = records->values};
    for (size_t i = 0; i < count; i++, line.values += width) {
        line.end = records->spans[i].end;
        const char *flaw = split_line(line, records->spans[i]);
        if (UNLIKELY(flaw))
            records_reject(records, i, flaw);
    }
}

bool KERNEL(syslog_scan)(struct records *records)
{
    return records_from_lines(records, true, split_syslog, NULL);
}
