/* --logfmt: key=value pairs among other words. */
#include <config.h>

#include "formats/logfmt/scan.h"

#include "base/escape.h"
#include "formats/table.h"

enum {
    KEYS_MAX = 64, /* a tally has a bit for each */
    TELLING_PAIRS = 3,
};

static bool is_key(struct text name)
{
    for (size_t i = 0; i < name.size; i++)
        if (!logfmt_is_key_byte(name.data[i]))
            return false;
    return name.size > 0;
}

static bool prepare(void *plan, const struct query *query, struct error *error)
{
    (void)plan;
    for (size_t field = 0; field < query->field_count; field++) {
        const char *option = query->fields[field].option;
        const struct text name = query_field_name(query, field);
        if (field == KEYS_MAX)
            return error_set(error, "%s: --logfmt takes up to %d keys", option, KEYS_MAX);
        if (!is_key(name))
            return error_set(error,
                             "%s: '%s' cannot be a key, which has no blank, quote or =", option,
                             escape_shown(name).string);
    }
    return true;
}

/* URLs and cookies hold pairs too, but in other logs they follow a quote. */
static bool fits(struct text line)
{
    size_t pairs = 0;
    for (bool has_quote = false; line.size && (pairs || !has_quote);) {
        struct text word;
        struct text key;
        text_split(&line, ' ', &word);
        has_quote |= memchr(word.data, '"', word.size) != NULL;
        pairs += text_split(&word, '=', &key) && is_key(key) && !memchr(key.data, '/', key.size);
    }
    return pairs >= TELLING_PAIRS;
}

static bool scan(struct records *records)
{
    return KERNEL(logfmt_scan)(records);
}

const struct format format_logfmt = {
    .option = "logfmt",
    .help = "read key=value pairs, also in firewall logs",
    .traits = FORMAT_CASE_MATTERS | FORMAT_MAY_LACK_FIELDS,
    .filler = "\r",
    .prepare = prepare,
    .fits = fits,
    .scan = scan,
};
