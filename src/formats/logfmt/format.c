/* --logfmt: key=value pairs among other words. */
#include <config.h>

#include "base/escape.h"
#include "formats/kernels.h"
#include "formats/table.h"

enum {
    TELLING_PAIRS = 3 /* fewer could stand in a line of any log */
};

static bool prepare(void *plan, const struct query *query, struct error *error)
{
    (void)plan;
    for (size_t field = 0; field < query->field_count; field++) {
        const struct text name = query_field_name(query, field);
        if (!logfmt_is_key(name))
            return error_set(error, "%s: '%s' cannot be a key, which has no blank, quote or =",
                             query->fields[field].option, escape_shown(name).string);
    }
    return formats_check_field_count(query, "keys", error);
}

/* URLs and cookies hold pairs too, but in other logs they follow a quote. */
static bool fits(struct text line)
{
    size_t pairs = 0;
    for (bool has_quote = false; line.size && (pairs || !has_quote);) {
        struct text word;
        struct text key;
        text_split(&line, ' ', &word);
        has_quote |= text_has(word, '"');
        pairs += text_split(&word, '=', &key) && logfmt_is_key(key) && !text_has(key, '/');
    }
    return pairs >= TELLING_PAIRS;
}

const struct format format_logfmt = {
    .option = "logfmt",
    .help = "read key=value pairs, also in firewall logs",
    .traits = FORMAT_CASE_MATTERS | FORMAT_MAY_LACK_FIELDS,
    .filler = "\r",
    .prepare = prepare,
    .fits = fits,
    .scan = logfmt_scan,
};
