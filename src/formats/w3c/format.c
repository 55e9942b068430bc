/* --w3c: the extended log format of IIS, CloudFront and others. */
#include <config.h>

#include "formats/w3c/directives.h"

#include "formats/kernels.h"
#include "formats/table.h"

static bool prepare(void *plan, const struct query *query, struct error *error)
{
    (void)plan;
    return formats_check_field_count(query, "fields", error);
}

static bool fits(struct text line)
{
    static const char *const starts[] = {"#Fields: ", "#Software: ", "#Version: 1."};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts(line, starts[i]))
            return true;
    return false;
}

static struct boundaries open_input(void *directives, const struct query *query)
{
    (void)query;
    return (struct boundaries){.describe = w3c_directives_describe, .context = directives};
}

static void release(void *directives)
{
    buffer_free(&((struct w3c_directives *)directives)->names);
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
    .scan = w3c_scan,
};
