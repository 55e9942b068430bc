/* The columns of a record. columns_template.h walks them. */
#ifndef PFCLI_FORMATS_COLUMNS_H
#define PFCLI_FORMATS_COLUMNS_H

#include "record/query.h"
#include "simd/bits.h"

/* Where a field is in each record. */
struct column {
    uint32_t index; /* from 0 */
    uint32_t field;
};

void columns_sort(struct column *columns, size_t count);

/* Returns the columns of numbered fields, rising, for free(). An open range comes last. */
struct column *columns_of_numbers(const struct query *query);

/* A mark is where a column ends. Between blanks it is also where one starts. */
enum marking {
    MARK_BLANKS,
    MARK_DELIMITERS,
};

struct marks {
    enum marking marking;
    const uint8_t *source; /* padded text */
    uint8_t delimiter;
};

struct column_walk {
    struct marks marks;
    uint32_t end;
    uint32_t block_start;
    uint64_t unseen;
    uint64_t blank_carry;
    uint32_t next_index;
    uint32_t next_start; /* past `end` when no column is left */
};

#endif
