/* --syslog: what syslog daemons and journalctl write. */
#include <config.h>

#include "formats/kernels.h"
#include "formats/syslog/line.h"
#include "formats/table.h"

static const char *const names[SYSLOG_FIELD_COUNT] = {
    [SYSLOG_TIME] = "time", [SYSLOG_HOST] = "host",       [SYSLOG_PROGRAM] = "program",
    [SYSLOG_PID] = "pid",   [SYSLOG_MESSAGE] = "message",
};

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

const struct format format_syslog = {
    .option = "syslog",
    .help = "read system logs, also in front of another format",
    .time_field = "time",
    .filler = "\r",
    .field_names = names,
    .field_name_count = SYSLOG_FIELD_COUNT,
    .noun = "a system log",
    .more_fields = "and --regex, --logfmt or --json can take more from the message",
    .plan.size = sizeof(struct fixed_plan),
    .prepare = format_prepare_fixed,
    .list_fields = format_list_fixed,
    .fits = fits,
    .lookalike = &format_w3c, /* the lines of IIS start with a time, too */
    .scan = syslog_scan,
    .unwrap = syslog_unwrap,
};
