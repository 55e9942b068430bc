#include <config.h>

#include "report/numbers.h"

#include "terminal/output.h"

void numbers_append(struct buffer *out, const struct table *table, size_t row, size_t column)
{
    const struct estimate *estimate = &table->rows[row].estimate;
    if (column == 0 && table->marks_estimates && !estimate->is_exact)
        buffer_push(out, '~');
    output_append_number(out, column ? table->extras[column - 1].values[row] : estimate->count);
}
