/* --csv: RFC 4180, with a header. --tsv: the same with tabs, and quotes are plain text. */
#include <config.h>

#include "formats/csv/input.h"

#include <stdlib.h>

#include "formats/table.h"

static const char database_nulls[] = "\\N,NULL";

/* Names are resolved anew by each input's header. */
static bool prepare(void *plan, const struct query *query, struct error *error)
{
    (void)plan;
    return query->delimiter != '"' || error_set(error, "-d cannot be the quote of CSV");
}

static void release_thread(void *state)
{
    struct csv_thread *thread = state;
    csv_room_free(&thread->room);
    buffer_free(&thread->separators);
    free(thread->header_columns);
}

static bool scan(struct records *records)
{
    return KERNEL(csv_scan)(records);
}

const struct format format_csv = {
    .option = "csv",
    .help = "read CSV; fields are column names",
    .traits = FORMAT_TAKES_DELIMITER | FORMAT_HAS_HEADER | FORMAT_HAS_OWN_LINES,
    .nulls = database_nulls,
    .filler = "\",;|",
    .input = {sizeof(struct csv_input), csv_input_release},
    .thread = {sizeof(struct csv_thread), release_thread},
    .prepare = prepare,
    .open_input = csv_input_open,
    .scan = scan,
};

const struct format format_tsv = {
    .option = "tsv",
    .help = "as --csv, but with tabs and no quoting",
    .traits = FORMAT_HAS_HEADER | FORMAT_HAS_OWN_LINES,
    .nulls = database_nulls,
    .filler = "",
    .input = {sizeof(struct csv_input), csv_input_release},
    .thread = {sizeof(struct csv_thread), release_thread},
    .prepare = prepare,
    .open_input = csv_input_open,
    .scan = scan,
};
