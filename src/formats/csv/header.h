/* Finding a CSV input's header and separator. */
#ifndef PFCLI_FORMATS_CSV_HEADER_H
#define PFCLI_FORMATS_CSV_HEADER_H

#include "formats/csv/input.h"

/* Takes the padded start of the input. Settles the input, or leaves its columns NULL if that
   needs more text or if there is no row at all. */
bool csv_header_find(struct csv_input *input, struct text text, enum hurry hurry,
                     struct error *error);

/* Takes the text that follows the head of a provisional input. Fails if the two together call for
   another header. */
bool csv_header_confirm(struct csv_input *input, struct text text, enum hurry hurry,
                        struct error *error);

#endif
