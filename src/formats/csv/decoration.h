/* What database clients print around a table's rows: a ruler under the header, and a footer.

       id,user
       --,----
       1,ann

       (1 rows affected)

   SQL Server Management Studio ends its footer with a second line:

       Completion time: 2026-11-03T14:05:09.1234567+01:00 */
#ifndef PFCLI_FORMATS_CSV_DECORATION_H
#define PFCLI_FORMATS_CSV_DECORATION_H

#include "formats/csv/input.h"

/* Whether a row that the cursor just gave underlines the header. Dashes also stand for missing
   values, so this means something only in a table whose first row is a ruler. */
bool csv_is_ruler(const struct csv_input *input, const struct csv_cursor *cursor, struct span row);

/* Whether a line is like +----+------+, which says nothing of where a table's header is. */
bool csv_is_border(struct text line);

/* Whether a line is spelled as one of a footer, without quotes. It may yet be a value. */
bool csv_reads_as_footer(struct text line, uint8_t separator);

/* Where the footer starts if these whole rows seem to end in one, or else their size. */
size_t csv_size_before_footer(struct text rows, uint8_t separator);

/* Whether a row that the cursor just gave reads as a footer, and is no value: it cannot be one, or
   the table has a ruler, or the table ends with it. */
bool csv_is_footer(const struct csv_input *input, const struct csv_cursor *cursor, struct span row,
                   uint32_t width);

/* Fills in which bytes may start or end a ruler or footer that is as wide as the table. */
void csv_expect_decoration(struct csv_input *input);

#define CSV_COMPLETION "Completion time: "

/* A quick look at the start of a padded row: it may be no record, though it is as wide as one. */
static inline bool csv_starts_oddly(const struct csv_input *input, const uint8_t *start)
{
    /* Too many values start with its first letter for that to be in odd_starts. */
    return input->odd_starts[*start] || memcmp(start, CSV_COMPLETION, sizeof(uint64_t)) == 0;
}

#endif
