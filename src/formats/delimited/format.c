/* The default format: numbered fields between blanks, or between delimiters. */
#include <config.h>

#include "formats/delimited/plan.h"

#include <stdlib.h>

#include "formats/table.h"

static bool prepare(void *state, const struct query *query, struct error *error)
{
    (void)error;
    struct delimited_plan *plan = state;
    plan->columns = columns_of_numbers(query);
    for (size_t i = 0; i < query->field_count; i++)
        plan->has_open_range |= query->fields[i].is_open_range;
    plan->count = query->field_count - plan->has_open_range;
    return true;
}

static void release(void *state)
{
    free(((struct delimited_plan *)state)->columns);
}

static bool scan(struct records *records)
{
    return KERNEL(delimited_scan)(records);
}

const struct format format_delimited = {
    .traits = FORMAT_NUMBERED | FORMAT_TAKES_DELIMITER,
    .nulls = "",
    .filler = "\r",
    .plan = {sizeof(struct delimited_plan), release},
    .prepare = prepare,
    .scan = scan,
};
