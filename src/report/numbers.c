#include <config.h>

#include "report/numbers.h"

#include <stdio.h>

#include "terminal/output.h"

void numbers_append_plain(struct buffer *out, const struct table *table, size_t row, size_t column)
{
    const struct extra_column *extra = column ? &table->extras[column - 1] : NULL;
    if (!extra) {
        output_append_number(out, table->rows[row].estimate.count);
    } else if (extra->shares) {
        char share[sizeof "0.000000"];
        snprintf(share, sizeof share, "%.6f", extra->shares[row]);
        buffer_append(out, text_of(share));
    } else {
        output_append_number(out, extra->values ? extra->values[row] : extra->estimates[row].count);
    }
}

void numbers_append(struct buffer *out, const struct table *table, size_t row, size_t column)
{
    if (column == 0 && table->marks_estimates && !table->rows[row].estimate.is_exact)
        buffer_push(out, '~');
    numbers_append_plain(out, table, row, column);
}
