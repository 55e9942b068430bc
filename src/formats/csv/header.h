/* Finding a CSV input's header and separator. */
#ifndef PFCLI_FORMATS_CSV_HEADER_H
#define PFCLI_FORMATS_CSV_HEADER_H

#include "formats/csv/input.h"

/* Takes the padded start of the input. Sets its separator and columns, or leaves the columns NULL
   if that needs more text or if there is no row at all. */
bool csv_header_find(struct csv_input *input, struct text text, enum hurry hurry,
                     struct error *error);

/* While the header is provisional, takes the text that follows the input's `head`. Fails if the two
   together call for another header. */
bool csv_header_confirm(struct csv_input *input, struct text text, enum hurry hurry,
                        struct error *error);

#endif
