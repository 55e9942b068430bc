#include <config.h>

#include "formats/columns.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"

static int compare_columns(const void *a, const void *b)
{
    const uint32_t first = ((const struct column *)a)->index;
    const uint32_t second = ((const struct column *)b)->index;
    return (first > second) - (first < second);
}

void columns_sort(struct column *columns, size_t count)
{
    qsort(columns, count, sizeof *columns, compare_columns);
}

struct column *columns_of_numbers(const struct query *query)
{
    struct column *columns = memory_zeroed(query->field_count, sizeof *columns);
    size_t count = 0;
    for (uint32_t i = 0; i < query->field_count; i++) {
        const struct field *field = &query->fields[i];
        columns[field->is_open_range ? query->field_count - 1 : count++] =
            (struct column){field->number - 1, i};
    }
    assert(count + 1 >= query->field_count); /* there is one open range at most */
    columns_sort(columns, count);
    return columns;
}
