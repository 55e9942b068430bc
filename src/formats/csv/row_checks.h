/* Judging the CSV rows that are out of the ordinary. Rows are those that the cursor just gave. */
#ifndef PFCLI_FORMATS_CSV_ROW_CHECKS_H
#define PFCLI_FORMATS_CSV_ROW_CHECKS_H

#include "formats/csv/input.h"

struct csv_ruling {
    enum {
        CSV_RECORD,
        CSV_NO_RECORD,
        CSV_MALFORMED,
        CSV_FATAL,
    } kind;
    const char *cause;
};

/* For a row of another width than the header, or that may be a directive, title or decoration. */
struct csv_ruling csv_check_row(const struct csv_input *input, const struct csv_cursor *cursor,
                                struct span row, uint32_t width);

bool csv_repeats_header(const struct csv_input *input, const struct csv_cursor *cursor,
                        struct span row);

/* Whether the row has the header's names, but not in their order. */
bool csv_shuffles_header(const struct csv_input *input, const struct csv_cursor *cursor,
                         struct span row);

/* Whether quoted cells are checked for rows that stray quotes have swallowed. With -d the user
   vouches for the quotes, and in a table of one column every line looks like a row. */
static inline bool csv_doubts_quotes(const struct csv_input *input)
{
    return input->width > 1 && !input->query->has_delimiter;
}

/* Whether a field has three or more lines that each look like a whole row. */
bool csv_hides_rows(const struct csv_input *input, const struct csv_cursor *cursor,
                    struct span row);

/* Whether the later lines of a row that has no end seem to be rows themselves. */
bool csv_open_quote_hides_rows(const struct csv_input *input, struct text row, bool is_final);

#endif
