/* --csv: RFC 4180, with a header. */
#include <config.h>

#include "formats/csv/layout.h"

#include "formats/table.h"

/* Names are resolved anew by each input's header. */
static bool prepare(void *plan, const struct query *query, struct error *error)
{
    (void)plan;
    return query->delimiter != '"' || error_set(error, "-d cannot be the quote of CSV");
}

static struct boundaries open_input(void *input, const struct query *query)
{
    struct csv_layout *layout = input;
    layout->query = query;
    return csv_layout_boundaries(layout);
}

static void release_input(void *layout)
{
    csv_layout_free(layout);
}

static void release_bitmap(void *bitmap)
{
    buffer_free(bitmap);
}

static bool scan(struct records *records)
{
    return KERNEL(csv_scan)(records);
}

const struct format format_csv = {
    .option = "csv",
    .help = "read CSV; fields are column names",
    .traits = FORMAT_TAKES_DELIMITER | FORMAT_HAS_HEADER | FORMAT_HAS_OWN_LINES,
    .filler = "\",;|",
    .input = {sizeof(struct csv_layout), release_input},
    .thread = {sizeof(struct buffer), release_bitmap},
    .prepare = prepare,
    .open_input = open_input,
    .scan = scan,
};
