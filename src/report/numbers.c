#include <config.h>

#include "report/numbers.h"

#include <stdio.h>

#include "terminal/output.h"

void numbers_append_plain(struct buffer *out, const struct table *table, size_t row, size_t column)
{
    if (column && table->extras[column - 1].shares) {
        char share[sizeof "0.000000"];
        snprintf(share, sizeof share, "%.6f", table->extras[column - 1].shares[row]);
        buffer_append(out, text_of(share));
        return;
    }
    const struct estimate *estimate = &table->rows[row].estimate;
    output_append_number(out, column ? table->extras[column - 1].values[row] : estimate->count);
}

void numbers_append(struct buffer *out, const struct table *table, size_t row, size_t column)
{
    if (column == 0 && table->marks_estimates && !table->rows[row].estimate.is_exact)
        buffer_push(out, '~');
    numbers_append_plain(out, table, row, column);
}
