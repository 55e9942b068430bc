#include <config.h>

#include "lines/split.h"

#include <assert.h>

#include "simd/primitives_template.h"

enum {
    /* A batch ends after this much text, so that its next reader finds it in the L1 cache, */
    BATCH_TEXT = 24 * 1024,
    /* unless it has too few lines to fill the lanes. */
    BATCH_MIN = 64,
};

/* A loop would mispredict wherever the number of blanks varies. */
static ALWAYS_INLINE struct span trim_line(const uint8_t *text, struct span line)
{
    if (line.end - line.start >= BLOCK_SIZE)
        return span_trim(text, line);
    const uint64_t filled =
        mask_below(line.end - line.start) & ~block_either(block_load(text + line.start), ' ', '\t');
    return filled
               ? (struct span){line.start + mask_first(filled), line.start + mask_last(filled) + 1}
               : (struct span){line.end, line.end};
}

/* Takes off byte-order marks, trims if asked to, and drops the lines that this leaves empty. */
static size_t tidy_lines(const struct line_cursor *cursor, struct span *lines, size_t count)
{
    const uint8_t *text = cursor->text.data;
    const bool trim = cursor->trim;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct span line = lines[i];
        while (UNLIKELY(starts_with_bom(text + line.start)))
            line.start += BOM_SIZE;
        if (trim)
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
static size_t split_any_lines(struct line_cursor *cursor, struct span *lines)
{
    const struct text text = cursor->text;
    uint32_t edges[2 * BATCH_ROOM];
    size_t count = 0;
    size_t position = cursor->position;
    uint64_t end_carry = 1;
    uint64_t plain_carry = 0;
    uint64_t untidy = 0;

    do {
        const size_t limit = min_size(text.size, position + BATCH_TEXT);
        for (; position < limit && count <= 2 * BATCH_MAX - BLOCK_SIZE; position += BLOCK_SIZE) {
            const block loaded = block_load(text.data + position);
            const uint64_t ends = block_either(loaded, '\n', '\r');
            const uint64_t plain = block_between(loaded, ' ' + 1, BOM_LEAD - 1);
            const uint64_t found = ends ^ mask_next_byte(ends, &end_carry);
            /* A tidy line starts and ends where a run of plain bytes does. */
            untidy |= found & ~(plain ^ mask_next_byte(plain, &plain_carry));
            count += mask_positions(edges + count, found, (uint32_t)position);
        }
    } while (position < text.size && count < (size_t)2 * BATCH_MIN);

    count = spans_from_edges(lines, edges, count, text.size, &position);
    cursor->position = position;
    return untidy ? tidy_lines(cursor, lines, count) : count;
}

/* What the bytes of a batch have shown, in each column of a vector. */
struct evidence {
    bytes stray;   /* not zero after a line end of another kind */
    bytes lowest;  /* at most ' ' if a line may be empty or have a blank at an end */
    bytes highest; /* at least BOM_LEAD if a line may have a byte-order mark */
};

/* In tidy lines, of two bytes that are `end_size` apart and of which one is in a line end, the
   other is above ' '. Blanks inside a line can raise a false alarm, which only costs time. */
static ALWAYS_INLINE void gather_evidence(struct evidence *seen, const uint8_t *at,
                                          uint32_t end_size)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < BLOCK_SIZE; i += sizeof(bytes)) {
        const bytes here = bytes_load(at + i);
        bytes stray = (bytes)(here == '\r');
        if (end_size == 2)
            stray ^= (bytes)(bytes_load(at + i + 1) == '\n');
        seen->stray |= stray;
        seen->lowest = bytes_min(seen->lowest, bytes_max(here, bytes_load(at + i + end_size)));
        seen->highest = bytes_max(seen->highest, here);
    }
}

/* Finds a batch of terminators in the blocks that start before `stop`, which is past the cursor,
   and returns how many. With `seen`, it gives up at a stray line end. */
static ALWAYS_INLINE size_t find_terminators(struct line_cursor *cursor, size_t stop,
                                             uint8_t terminator, uint32_t *ends,
                                             struct evidence *seen, uint32_t end_size)
{
    const uint8_t *text = cursor->text.data;
    const size_t usual = cursor->usual_ends;
    size_t count = 0;
    size_t position = cursor->position;
    do {
        const size_t limit = min_size(stop, position + BATCH_TEXT);
        do {
            const uint64_t found = block_equal(block_load(text + position), terminator);
            if (seen)
                gather_evidence(seen, text + position, end_size);
            count += mask_positions_about(ends + count, found, (uint32_t)position, usual);
            position += BLOCK_SIZE;
        } while (position < limit && count <= BATCH_MAX - BLOCK_SIZE);
        if (seen && bytes_any(seen->stray))
            return 0;
    } while (position < stop && count < BATCH_MIN);
    /* Few blocks have over an eighth more than the mean, and one. */
    cursor->usual_ends = count * (BLOCK_SIZE + BLOCK_SIZE / 8) / (position - cursor->position) + 1;
    return count;
}

/* Makes a line of what lies between each two terminators, and moves the cursor past them. The
   terminators start at ends[1]. */
static ALWAYS_INLINE void lines_from_ends(struct line_cursor *cursor, struct span *restrict lines,
                                          uint32_t *restrict ends, size_t count, uint32_t end_size)
{
    enum {
        STEP = 16 /* The compiler makes vectors of a loop of fixed length. */
    };
    assert(count <= BATCH_MAX);
    ends[0] = (uint32_t)cursor->position - 1;
    memset(ends + 1 + count, 0, STEP * sizeof *ends);
    for (size_t done = 0; done < count; done += STEP)
        for (size_t i = 0; i < STEP; i++)
            lines[done + i] = (struct span){ends[done + i] + 1, ends[done + i + 1] + 1 - end_size};
    cursor->position = (uint32_t)(ends[count] + 1);
}

static size_t split_raw_lines(struct line_cursor *cursor, struct span *lines)
{
    uint32_t ends[1 + BATCH_ROOM];
    size_t count = find_terminators(cursor, cursor->text.size, line_terminator(cursor->rule),
                                    ends + 1, NULL, 1);
    while (count && ends[count] >= cursor->text.size)
        count--;
    lines_from_ends(cursor, lines, ends, count, 1);
    return count;
}

/* Lines that all end in LF, or all in CRLF, need one position each instead of two edges. The scan
   stops short of the padding, whose bytes would count as evidence. */
static ALWAYS_INLINE size_t split_regular_lines(struct line_cursor *cursor, struct span *lines,
                                                uint32_t end_size)
{
    const uint8_t first = cursor->text.data[cursor->position];
    uint32_t ends[1 + BATCH_ROOM];
    struct evidence seen = {.lowest = ~(bytes){0}};
    const size_t count = find_terminators(cursor, cursor->text.size - BLOCK_SIZE - end_size, '\n',
                                          ends + 1, &seen, end_size);
    cursor->is_irregular = count == 0;
    lines_from_ends(cursor, lines, ends, count, end_size);
    const bool may_be_untidy =
        first <= ' ' || bytes_any((bytes)((seen.lowest <= ' ') | (seen.highest >= BOM_LEAD)));
    return may_be_untidy ? tidy_lines(cursor, lines, count) : count;
}

size_t KERNEL(split_lines)(struct line_cursor *cursor, struct span lines[BATCH_ROOM])
{
    const struct text text = cursor->text;
    assert(cursor->position <= text.size);
    if (cursor->position == text.size)
        return 0;
    if (cursor->rule != LINES_TEXT)
        return split_raw_lines(cursor, lines);
    /* An LF in front has no byte before it that could be checked for CR. */
    while (cursor->position < text.size && text.data[cursor->position] == '\n')
        cursor->position++;
    if (!BYTES_ARE_VECTORS || cursor->is_irregular ||
        text.size - cursor->position < (size_t)2 * BLOCK_SIZE)
        return split_any_lines(cursor, lines);
    /* The last line end suggests the kind of the others. */
    return text.data[text.size - 2] == '\r' || text.data[text.size - 1] == '\r'
               ? split_regular_lines(cursor, lines, 2)
               : split_regular_lines(cursor, lines, 1);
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
