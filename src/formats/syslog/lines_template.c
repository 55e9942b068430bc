/* Splitting the lines of a system log, which have one of these shapes:

       [<priority>]time [<auth.info>] [host] [auth.info] [program[[pid]]:] message
       [<priority>][number:]... [host:] [*]time: [program:] message                  Cisco
       [<priority>]1 time host program pid message-id structured-data [message]      RFC 5424

   The two usual times are known by their punctuation alone, which is quick. Of all others,
   calendar/timestamp.h is the judge. */
#include <config.h>

#include "formats/syslog/plan.h"

#include "base/text.h"
#include "calendar/timestamp.h"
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

/* Heroku's drains leave out the structured data, so a message may start with a bracket. They are
   known by a dyno's name in place of the pid, as in `app web.1` or `heroku router`. */
__attribute__((noinline)) static bool is_from_heroku(const uint8_t *text, struct span rest)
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

static ALWAYS_INLINE bool split_rfc5424(struct syslog_line line, struct span word)
{
    const uint8_t *text = line.text;
    uint32_t starts[SYSLOG_MESSAGE];
#pragma GCC unroll 4
    for (enum syslog_field field = SYSLOG_TIME; field < SYSLOG_MESSAGE; field++) {
        const bool is_nil = word.end == word.start + 1 && text[word.start] == '-';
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

/* Lines such as `-- MARK --` have no tag, and are all message. */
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

/* Passes over any priority between the host and the tag. */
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
        uint32_t digits_end = name.start;
        while (is_digit(line.text[digits_end]))
            digits_end++;
        if (digits_end < name.end)
            head->host = name;
        word = syslog_word_after(line, word.end);
    }
    if (word.start < word.end && (line.text[word.start] == '*' || line.text[word.start] == '.'))
        word.start++;
    return take_time(line, word, head);
}

/* Whether a word that could be read as part of the time is one. A host may be named 2026 or TEST,
   so mostly such a word is only if it leaves another to be the host. `longer` includes the word. */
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
static const char *split_any_line(struct syslog_line line, struct span span)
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

/* False for nearly every host, and true for 2026, +0100, UTC, CEST, MSK:, PM and <auth.info>. */
static ALWAYS_INLINE bool may_precede_host(struct text word)
{
    if (!UNLIKELY(word.data[0] < 'a') || word.size < strlen("PM"))
        return false;
    const uint8_t last = word.data[word.size - 1];
    return word.data[0] == '<' || word.data[0] == '+' || word.data[0] == '-' ||
           (word.size <= strlen("CHADT:") &&
            (last == 'T' || last == 'M' || last == ':' || syslog_is_year(word) ||
             text_equal(word, text_of("UTC"))));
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

/* A short cut for the usual lines. Returns false for any other. */
static ALWAYS_INLINE bool split_usual_line(struct syslog_line line, struct span span)
{
    const uint8_t *text = line.text;
    const struct syslog_stamp stamp = syslog_find_stamp(span_text(text, span));
    if (UNLIKELY(!stamp.last_word))
        return false;
    uint32_t ends[3];
    const uint32_t from = span.start + stamp.last_word;
    const bool is_usual = find_usual_words(line, from, ends);
    const struct span time = {span.start + stamp.start,
                              is_usual ? ends[0] : find_byte(text, from, span.end, ' ')};
    if (stamp.is_rfc5424)
        return split_rfc5424(line, time);

    const struct span host =
        is_usual ? (struct span){ends[0] + 1, ends[1]} : syslog_word_after(line, time.end);
    if (UNLIKELY(may_precede_host(span_text(text, host)) || host.end == span.end) ||
        (UNLIKELY(text[host.end - 1] == ':') && text[time.end - 1] == ':'))
        return false;
    syslog_set(line, SYSLOG_TIME, time);
    const bool needs_next = !is_usual && line.used >> SYSLOG_PROGRAM;
    split_from_host(line, host,
                    needs_next ? syslog_word_after(line, host.end)
                               : (struct span){ends[1] + 1, ends[2]});
    return true;
}

static ALWAYS_INLINE struct syslog_line line_of(const struct records *records, size_t index)
{
    const struct fixed_plan *plan = records->query->plan;
    return (struct syslog_line){records->text.data, plan->slots, plan->used,
                                records->values + index * records->width,
                                records->spans[index].end};
}

/* Apart from the loop over usual lines, which thus keeps its values in registers. */
__attribute__((noinline)) static void split_unusual_line(struct records *records, size_t index)
{
    const char *flaw = split_any_line(line_of(records, index), records->spans[index]);
    if (flaw)
        records_reject(records, index, flaw);
}

static void split_syslog(void *context, struct records *records, size_t count)
{
    (void)context;
    const size_t width = records->width;
    struct syslog_line line = line_of(records, 0);
    for (size_t i = 0; i < count; i++, line.values += width) {
        line.end = records->spans[i].end;
        if (UNLIKELY(!split_usual_line(line, records->spans[i])))
            split_unusual_line(records, i);
    }
}

bool KERNEL(syslog_scan)(struct records *records)
{
    return records_from_lines(records, true, split_syslog, NULL);
}

static bool unwrap_lines(void *context, struct records *records, const struct span *lines,
                         size_t count)
{
    static const uint8_t slots[] = {SYSLOG_TIME, SYSLOG_HOST, SYSLOG_PROGRAM, SYSLOG_PID,
                                    SYSLOG_MESSAGE};
    struct messages *messages = context;
    const uint8_t *text = records->text.data;
    const uint32_t used = messages->used | 1U << SYSLOG_MESSAGE;
    for (size_t i = 0; i < count; i++) {
        const size_t index = messages->count;
        struct text *values = messages->values[index];
        const char *flaw = NULL;
        if (UNLIKELY(!split_usual_line(
                (struct syslog_line){text, slots, used, values, lines[i].end}, lines[i])))
            flaw = split_any_line((struct syslog_line){text, slots, used, values, lines[i].end},
                                  lines[i]);
        if (UNLIKELY(flaw)) {
            if (!messages_reject(messages, lines[i], flaw))
                return false;
            continue;
        }
        const struct text message = values[SYSLOG_MESSAGE];
        const uint32_t start = (uint32_t)(message.data - text);
        messages->spans[index] = (struct span){start, start + (uint32_t)message.size};
        messages->origins[index] = lines[i].start;
        if (++messages->count == MESSAGES_MAX && !messages_submit(messages))
            return false;
    }
    return messages_submit(messages);
}

bool KERNEL(syslog_unwrap)(struct messages *messages)
{
    return records_walk_lines(messages->records, true, unwrap_lines, messages);
}
