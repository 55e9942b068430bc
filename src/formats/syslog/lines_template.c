/* Splitting the lines of a system log, which have one of these shapes:

       [<priority>]time [<auth.info>] [host] [auth.info] [program[[pid]]:] message
       [<priority>][number:]... [host:] [*]time: [program:] message                  Cisco
       [<priority>]1 time host program pid message-id structured-data [message]      RFC 5424

   This file has the loops, and a short cut for lines that start with a usual time and a host. */
#include <config.h>

#include "formats/kernels.h"

#include <assert.h>

#include "formats/syslog/any_line_template.h"

/* Whether the word after the clock might be something else than the host, as 2026, +0100, UTC,
   CEST, MSK:, PM and <auth.info> are. This is false for nearly every host. */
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
static NEVER_INLINE void split_unusual_line(struct records *records, size_t index)
{
    const char *flaw = syslog_split_any_line(line_of(records, index), records->spans[index]);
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
        assert(index < MESSAGES_MAX);
        struct text *values = messages->values[index];
        const struct syslog_line line = {text, slots, used, values, lines[i].end};
        const char *flaw = NULL;
        if (UNLIKELY(!split_usual_line(line, lines[i])))
            flaw = syslog_split_any_line(line, lines[i]);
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
