/* --syslog: what syslog daemons and journalctl write. */
#include <config.h>

#include "formats/syslog/plan.h"

#include "base/escape.h"
#include "formats/syslog/stamp.h"
#include "formats/table.h"

static const char *const names[SYSLOG_FIELD_COUNT] = {
    [SYSLOG_TIME] = "time", [SYSLOG_HOST] = "host",       [SYSLOG_PROGRAM] = "program",
    [SYSLOG_PID] = "pid",   [SYSLOG_MESSAGE] = "message",
};

static bool prepare(void *state, const struct query *query, struct error *error)
{
    struct syslog_plan *plan = state;
    for (size_t slot = 0; slot < query->field_count; slot++) {
        const struct text name = query_field_name(query, slot);
        size_t field = SYSLOG_FIELD_COUNT;
        for (size_t i = 0; i < SYSLOG_FIELD_COUNT; i++)
            field = text_equal_caseless(name, text_of(names[i])) ? i : field;
        if (field == SYSLOG_FIELD_COUNT)
            return error_set(error,
                             "%s: a system log has no field '%s'; it has time, host, program, pid "
                             "and message, and --regex can take more from the message",
                             query->fields[slot].option, escape_shown(name).string);
        plan->slots[field] = (uint8_t)slot;
        plan->used |= 1U << field;
    }
    return true;
}

static bool list_fields(const struct record_request *request, struct buffer *list,
                        struct error *error)
{
    (void)request;
    (void)error;
    for (size_t i = 0; i < SYSLOG_FIELD_COUNT; i++) {
        buffer_append(list, text_of(names[i]));
        buffer_push(list, '\0');
    }
    return true;
}

static bool starts_with_tag(struct text rest)
{
    struct text word;
    text_split(&rest, ' ', &word);
    return word.size > 1 && word.data[word.size - 1] == ':';
}

/* Many other logs start with a time too, so a host and a tag must follow it. */
static bool fits(struct text line)
{
    const struct syslog_stamp stamp = syslog_find_stamp(line);
    if (!stamp.last_word || stamp.is_rfc5424)
        return stamp.last_word;
    struct text rest = text_after(line, stamp.last_word);
    struct text word;
    text_split(&rest, ' ', &word);
    /* A year or a priority may stand beside the host. */
    for (bool has_host = false; text_split(&rest, ' ', &word);) {
        const bool is_extra = syslog_is_year(word) || syslog_is_bracketed_priority(word) ||
                              syslog_names_priority(word, '.');
        if (has_host && !is_extra)
            return false;
        has_host |= !is_extra;
        if (starts_with_tag(rest))
            return true;
    }
    return false;
}

static bool scan(struct records *records)
{
    return KERNEL(syslog_scan)(records);
}

const struct format format_syslog = {
    .option = "syslog",
    .help = "read system logs, such as auth.log",
    .time_field = "time",
    .filler = "\r",
    .plan.size = sizeof(struct syslog_plan),
    .prepare = prepare,
    .list_fields = list_fields,
    .fits = fits,
    .scan = scan,
};
