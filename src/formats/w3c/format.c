/* --w3c: the extended log format of IIS, CloudFront and others. */
#include <config.h>

#include "formats/w3c/binding.h"

#include "base/text.h"
#include "formats/table.h"

static bool prepare(void *plan, const struct query *query, struct error *error)
{
    (void)plan;
    return query->field_count <= W3C_FIELDS_MAX ||
           error_set(error, "%s: --w3c takes up to %d fields", query->fields[W3C_FIELDS_MAX].option,
                     W3C_FIELDS_MAX);
}

static bool fits(struct text line)
{
    static const char *const starts[] = {"#Fields: ", "#Software: ", "#Version: 1."};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts(line, starts[i]))
            return true;
    return false;
}

/* A chunk is told what holds at its start. Its scan meets the later directives by itself. */
static void describe(void *directives, struct text text, struct buffer *notes)
{
    w3c_directives_save(directives, notes);
    w3c_directives_read(directives, text);
}

static struct boundaries open_input(void *directives, const struct query *query)
{
    (void)query;
    return (struct boundaries){.describe = describe, .context = directives};
}

static void release(void *directives)
{
    buffer_free(&((struct w3c_directives *)directives)->names);
}

static bool scan(struct records *records)
{
    return KERNEL(w3c_scan)(records);
}

const struct format format_w3c = {
    .option = "w3c",
    .help = "read IIS, CloudFront and other #Fields: logs",
    .traits = FORMAT_HAS_OWN_LINES | FORMAT_MAY_LACK_FIELDS,
    .default_fields = "ip",
    .time_field = "time",
    .filler = "\r",
    .input = {sizeof(struct w3c_directives), release},
    .thread = {sizeof(struct w3c_directives), release},
    .prepare = prepare,
    .fits = fits,
    .open_input = open_input,
    .scan = scan,
};
