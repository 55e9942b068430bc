#include <config.h>

#include "lines/split.h"

#include "lines/spans_from_edges.h"
#include "simd/primitives_template.h"

enum {
    /* A batch ends after this much text, so that its next reader finds it in the L1 cache, */
    BATCH_TEXT = 24 * 1024,
    /* unless it has too few lines to fill the lanes. */
    BATCH_MIN = 64,
};

static ALWAYS_INLINE size_t batch_limit(const struct line_cursor *cursor, size_t position)
{
    return min_size(cursor->text.size, position + BATCH_TEXT);
}

/* A loop would mispredict wherever the number of blanks varies. */
static ALWAYS_INLINE struct span trim_line(const uint8_t *text, struct span line)
{
    if (line.end - line.start > BLOCK_SIZE)
        return span_trim(text, line);
    const uint64_t filled =
        mask_below(line.end - line.start) & ~block_either(block_load(text + line.start), ' ', '\t');
    return filled
               ? (struct span){line.start + mask_first(filled), line.start + mask_last(filled) + 1}
               : (struct span){line.end, line.end};
}

static size_t tidy_lines(const struct line_cursor *cursor, struct span *lines, size_t count)
{
    const uint8_t *text = cursor->text.data;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct span line = lines[i];
        while (starts_with_bom(text + line.start))
            line.start += BOM_SIZE;
        if (cursor->trim)
            line = trim_line(text, line);
        lines[kept] = line;
        kept += line.start < line.end;
    }
    return kept;
}

/* Where a run of line ends stops, a line starts, and the other way round. These edges, in order,
   are already an array of spans, without the empty lines and whatever the line end.

       text    a b \r \n c \n
       ends    0 0  1  1 0  1
       edges   1 0  1  0 1  1      so the spans are 0 to 2 and 4 to 5 */
static size_t split_text_lines(struct line_cursor *cursor, struct span *lines)
{
    const struct text text = cursor->text;
    uint32_t edges[2 * BATCH_ROOM];
    size_t count = 0;
    size_t position = cursor->position;
    uint64_t end_carry = 1;
    uint64_t plain_carry = 0;
    uint64_t untidy = 0;

    do {
        const size_t limit = batch_limit(cursor, position);
        for (; position < limit && count <= 2 * BATCH_MAX - BLOCK_SIZE; position += BLOCK_SIZE) {
            const block loaded = block_load(text.data + position);
            const uint64_t ends = block_either(loaded, '\n', '\r');
            const uint64_t plain = block_between(loaded, ' ' + 1, BOM_LEAD - 1);
            const uint64_t found = ends ^ mask_next_byte(ends, &end_carry);
            /* A line with a blank or a byte-order mark at an end has an edge that the plain bytes
             * lack. */
            untidy |= found & ~(plain ^ mask_next_byte(plain, &plain_carry));
            count += mask_positions(edges + count, found, (uint32_t)position);
        }
    } while (position < text.size && count < (size_t)2 * BATCH_MIN);

    count = spans_from_edges(lines, edges, count, text.size, &position);
    cursor->position = position;
    return untidy ? tidy_lines(cursor, lines, count) : count;
}

static size_t split_raw_lines(struct line_cursor *cursor, struct span *lines)
{
    const struct text text = cursor->text;
    const uint8_t terminator = line_terminator(cursor->rule);
    uint32_t ends[BATCH_ROOM];
    size_t count = 0;
    size_t position = cursor->position;

    do {
        const size_t limit = batch_limit(cursor, position);
        for (; position < limit && count <= BATCH_MAX - BLOCK_SIZE; position += BLOCK_SIZE) {
            const uint64_t found = block_equal(block_load(text.data + position), terminator);
            count += mask_positions(ends + count, found, (uint32_t)position);
        }
    } while (position < text.size && count < BATCH_MIN);

    while (count && ends[count - 1] >= text.size)
        count--;
    uint32_t start = (uint32_t)cursor->position;
    for (size_t i = 0; i < count; i++) {
        lines[i] = (struct span){start, ends[i]};
        start = ends[i] + 1;
    }
    cursor->position = start;
    return count;
}

size_t KERNEL(split_lines)(struct line_cursor *cursor, struct span lines[BATCH_ROOM])
{
    return cursor->rule == LINES_TEXT ? split_text_lines(cursor, lines)
                                      : split_raw_lines(cursor, lines);
}

size_t KERNEL(count_lines)(struct text text)
{
    size_t count = 0;
    uint64_t carry = 0;
    for (size_t position = 0; position < text.size; position += BLOCK_SIZE) {
        const block loaded = block_load(text.data + position);
        const uint64_t returns = block_equal(loaded, '\r');
        uint64_t ends = returns | (block_equal(loaded, '\n') & ~mask_next_byte(returns, &carry));
        if (UNLIKELY(text.size - position < BLOCK_SIZE))
            ends &= mask_below(text.size - position);
        count += mask_count(ends);
    }
    return count;
}
