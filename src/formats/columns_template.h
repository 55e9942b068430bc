/* Walking the columns of a record, a block at a time. */
#ifndef PFCLI_FORMATS_COLUMNS_TEMPLATE_H
#define PFCLI_FORMATS_COLUMNS_TEMPLATE_H

#include "formats/columns.h"
#include "simd/primitives_template.h"

static ALWAYS_INLINE void load_marks(struct column_walk *walk)
{
    const struct marks *marks = &walk->marks;
    const block loaded = block_load(marks->source + walk->block_start);
    if (marks->marking == MARK_DELIMITERS) {
        walk->unseen = block_equal(loaded, marks->delimiter);
    } else {
        const uint64_t blanks = block_either(loaded, ' ', '\t');
        walk->unseen = blanks ^ mask_next_byte(blanks, &walk->blank_carry);
    }
}

/* Passes over some marks and takes the next. The record's end stands in for one that is missing. */
static ALWAYS_INLINE uint32_t take_mark(struct column_walk *walk, uint32_t passed)
{
    while (passed >= mask_count(walk->unseen)) {
        if (walk->block_start + BLOCK_SIZE >= walk->end) {
            walk->unseen = 0;
            return walk->end;
        }
        passed -= mask_count(walk->unseen);
        walk->block_start += BLOCK_SIZE;
        load_marks(walk);
    }
    walk->unseen = mask_without_firsts(walk->unseen, passed);
    const uint32_t mark = walk->block_start + mask_first(walk->unseen);
    walk->unseen = mask_without_first(walk->unseen);
    return mark < walk->end ? mark : walk->end;
}

static ALWAYS_INLINE struct column_walk walk_start(struct marks marks, struct span record)
{
    struct column_walk walk = {.marks = marks,
                               .end = record.end,
                               .block_start = record.start,
                               .blank_carry = 1,
                               .next_start = record.start};
    load_marks(&walk);
    return walk;
}

/* Indexes must rise from call to call. Returns false if the record has no such column. */
static ALWAYS_INLINE bool walk_to(struct column_walk *walk, uint32_t index, struct span *column)
{
    const uint32_t passed = index - walk->next_index;
    const bool has_starts = walk->marks.marking == MARK_BLANKS;
    if (has_starts)
        column->start = take_mark(walk, 2 * passed);
    else
        column->start = passed ? take_mark(walk, passed - 1) + 1 : walk->next_start;
    column->end = take_mark(walk, 0);
    walk->next_index = index + 1;
    walk->next_start = column->end + 1;
    return column->start + has_starts <= walk->end;
}

#endif
