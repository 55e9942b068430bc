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
    MARK_BITMAP, /* found beforehand */
};

/* The marks in one block of text. */
struct block_marks {
    uint64_t bits;
    uint64_t earlier; /* how many the blocks before it have */
};

struct marks {
    enum marking marking;
    const void *source; /* padded text, or the block_marks of the text from `origin` */
    uint32_t origin;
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

/* How many marks of a bitmap precede the position. */
static ALWAYS_INLINE uint32_t marks_before(struct marks marks, uint32_t position)
{
    const uint32_t bit = position - marks.origin;
    const struct block_marks *at = (const struct block_marks *)marks.source + bit / BLOCK_SIZE;
    return (uint32_t)at->earlier + mask_count(at->bits & mask_below(bit % BLOCK_SIZE));
}

#endif
