/* The default format: numbered fields between blanks, or between delimiters. */
#include <config.h>

#include <stdlib.h>

#include "formats/columns.h"
#include "formats/kernels.h"
#include "formats/table.h"

static bool prepare(void *plan, const struct query *query, struct error *error)
{
    (void)error;
    *(struct column **)plan = columns_of_numbers(query);
    return true;
}

static void release(void *plan)
{
    free(*(struct column **)plan);
}

const struct format format_delimited = {
    .traits = FORMAT_NUMBERED | FORMAT_TAKES_DELIMITER,
    .nulls = "",
    .filler = "\r",
    .plan = {sizeof(struct column *), release},
    .prepare = prepare,
    .scan = delimited_scan,
};
