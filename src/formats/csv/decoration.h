/* What database clients print around a table's rows: a ruler under the header, and a footer.

       id,user
       --,----
       1,ann

       (1 rows affected) */
#ifndef PFCLI_FORMATS_CSV_DECORATION_H
#define PFCLI_FORMATS_CSV_DECORATION_H

#include "formats/csv/input.h"

/* Whether a row that the cursor just gave underlines the header. Dashes also stand for missing
   values, so this means something only in a table whose first row is a ruler. */
bool csv_is_ruler(const struct csv_input *input, const struct csv_cursor *cursor, struct span row);

/* Whether a line is like +----+------+, which says nothing of where a table's header is. */
bool csv_is_border(struct text line);

/* Whether a line counts rows as a client does, without quotes. It may yet be a value. */
bool csv_reads_as_footer(struct text line, uint8_t separator);

/* Where the last of these whole rows starts if it reads as a footer, or else their size. */
size_t csv_size_before_footer(struct text rows, uint8_t separator);

/* Whether a row that the cursor just gave reads as a footer, and is no value: it cannot be one, or
   the table has a ruler, or the table ends with it. */
bool csv_is_footer(const struct csv_input *input, const struct csv_cursor *cursor, struct span row,
                   uint32_t width);

/* Fills in which bytes may start or end a ruler or footer that is as wide as the table. */
void csv_expect_decoration(struct csv_input *input);

#endif
