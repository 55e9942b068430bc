#include <config.h>

#include "input/cutter.h"

#include <assert.h>
#include <inttypes.h>

#include "lines/split.h"

static size_t whole_lines(const struct cutter *cutter, struct text text)
{
    return size_of_whole_lines(text, cutter->boundaries.hold_parts ? LINES_RAW : cutter->rule);
}

/* Returns the carry and the block's `fresh` part as one padded text, and points `fresh` into it. A
   last line that has no end gets one. */
static struct text join(struct cutter *cutter, struct chunk *chunk, struct text *fresh)
{
    /* chunk_new() leaves room behind a full block for a line end and the padding. */
    assert(fresh->data >= chunk->block &&
           fresh->data + fresh->size <= chunk->block + CHUNK_BLOCK_SIZE);
    struct buffer *carry = &cutter->carry;
    uint8_t *start = chunk->block + (fresh->data - chunk->block);
    size_t size = carry->size + fresh->size;
    if (carry->size > CHUNK_HEADROOM) {
        buffer_reserve(carry, fresh->size + 1 + TEXT_PADDING);
        buffer_append(carry, *fresh);
        start = carry->data;
    } else if (carry->size) {
        start = memcpy(start - carry->size, carry->data, carry->size);
    }

    const uint8_t terminator = line_terminator(cutter->rule);
    if (chunk->ending == CHUNK_ENDS &&
        (size ? start[size - 1] != terminator : cutter->cuts_anywhere)) {
        cutter->unended_size = size - whole_lines(cutter, (struct text){start, size});
        start[size++] = terminator;
        fresh->size++;
    }
    memset(start + size, 0, TEXT_PADDING);
    fresh->data = start + size - fresh->size;
    return (struct text){start, size};
}

/* Asks the format where this input may be cut, as JSON Lines at line ends and a JSON document
   anywhere. Returns false if it needs more text. An unfinished line is dropped if NULs follow it,
   so the format sees one only if it is long or the last. */
static bool choose_cutting(struct cutter *cutter, struct text text, enum hurry hurry)
{
    struct boundaries *boundaries = &cutter->boundaries;
    const bool may_wait = hurry != HURRY_FINAL && text.size <= RECORD_MAX;
    if (may_wait && text.size < HEAD_SIZE_MAX)
        text.size = whole_lines(cutter, text);
    const enum cutting cutting = boundaries->choose(boundaries->context, text, hurry);
    if (cutting == CUTTING_UNKNOWN && may_wait)
        return false;
    boundaries->choose = NULL;
    cutter->cuts_anywhere = cutting == CUTTING_ANYWHERE;
    if (!cutter->cuts_anywhere)
        *boundaries = (struct boundaries){0};
    return true;
}

/* Sets *whole to the size of the whole records that start the text. The first `seen` bytes were
   searched with the block before, and end none. A format that cuts at lines sees only whole ones.
 */
static bool find_whole(const struct cutter *cutter, struct text text, size_t seen, enum hurry hurry,
                       size_t *whole, struct error *error)
{
    const struct boundaries *boundaries = &cutter->boundaries;
    if (cutter->cuts_anywhere)
        return boundaries->find(boundaries->context, text, hurry, whole, error);
    if (boundaries->find && (hurry == HURRY_FINAL || text.size > RECORD_MAX))
        seen = 0;
    const size_t fresh = whole_lines(cutter, text_after(text, seen));
    *whole = fresh ? seen + fresh : 0;
    /* The format should not wait for the end of a first line that is too long to be its header. */
    if (boundaries->find && *whole == 0 && !cutter->has_started && seen < HEAD_SIZE_MAX &&
        text.size >= HEAD_SIZE_MAX)
        return boundaries->find(boundaries->context, text, hurry, whole, error);
    return !boundaries->find || (*whole == 0 && hurry != HURRY_FINAL) ||
           boundaries->find(boundaries->context, (struct text){text.data, *whole}, hurry, whole,
                            error);
}

/* Fails if the first record, which starts at that offset of the input, is too long. */
static bool check_length(const struct cutter *cutter, struct text text, size_t seen,
                         uint64_t offset, struct error *error)
{
    size_t whole = 0;
    if (text.size <= RECORD_MAX)
        return true;
    if (!find_whole(cutter, (struct text){text.data, RECORD_MAX + 1}, seen, HURRY_SOME, &whole,
                    error))
        return false;
    const char *advice = cutter->boundaries.find ? "; is a quote not closed?" : "";
    return whole > 0 ||
           error_set(error, "the record at byte %" PRIu64 " is longer than 64 MiB%s", offset,
                     cutter->cuts_anywhere
                         ? "; is a bracket not closed, or does one object hold all the records?"
                         : advice);
}

/* Shows the boundaries the chunk's text, so that they set its notes. */
static bool take_notes(struct cutter *cutter, struct chunk *chunk, struct error *error)
{
    const struct boundaries *boundaries = &cutter->boundaries;
    if (boundaries->describe)
        boundaries->describe(boundaries->context, chunk->text, &chunk->notes);
    if (!boundaries->hold_parts)
        return true;
    size_t settled = 0;
    if (!boundaries->hold_parts(boundaries->context, chunk->text, &chunk->notes, &settled, error))
        return false;
    if (settled)
        cutter->unsettled_size = cutter->unsettled_lines = 0;
    const struct text unsettled = text_after(chunk->text, settled);
    cutter->unsettled_size += unsettled.size;
    cutter->unsettled_lines += KERNEL(count_lines)(unsettled);
    return true;
}

static enum hurry find_hurry(const struct cutter *cutter, const struct chunk *chunk, size_t size)
{
    if (chunk->ending != CHUNK_GOES_ON)
        return HURRY_FINAL;
    return cutter->is_live || size > RECORD_MAX ? HURRY_SOME : HURRY_NONE;
}

/* As find_whole(), once the format has chosen where to cut. Until then no record is whole. */
static bool find_cut(struct cutter *cutter, const struct chunk *chunk, struct text text,
                     size_t seen, uint64_t offset, size_t *whole, struct error *error)
{
    enum hurry hurry = find_hurry(cutter, chunk, text.size);
    if (cutter->boundaries.choose) {
        if (!choose_cutting(cutter, text, hurry))
            return true;
        seen = 0;
    }
    if (cutter->cuts_anywhere && cutter->has_met_nul)
        return error_set(error, "the document is damaged: it holds NUL bytes");
    if (cutter->cuts_anywhere && chunk->ending == CHUNK_ENDS)
        hurry = HURRY_ENDED;
    return check_length(cutter, text, seen, offset, error) &&
           find_whole(cutter, text, seen, hurry, whole, error);
}

/* Gives the chunk the text's first `whole` bytes, and carries the rest over to the next block. */
static bool give_out(struct cutter *cutter, struct chunk *chunk, struct text text, size_t whole,
                     struct error *error)
{
    assert(whole <= text.size);
    /* A long record has grown in the carry, which the chunk takes over rather than copying it. */
    if (text.data == cutter->carry.data) {
        if (whole == 0)
            return true;
        chunk->large = cutter->carry;
        cutter->carry = (struct buffer){0};
    }
    cutter->carry.size = 0;
    buffer_append(&cutter->carry, text_after(text, whole));
    chunk->text = (struct text){text.data, whole};
    if (whole == 0)
        return true;
    cutter->after_return = text.data[whole - 1] == '\r';
    cutter->has_started = true;
    return take_notes(cutter, chunk, error);
}

bool cutter_cut(struct cutter *cutter, struct chunk *chunk, struct error *error)
{
    if (cutter->nuls.has_met_noise)
        return true;
    const uint64_t block_offset = cutter->nuls.offset;
    cutter->has_met_nul |= chunk->has_nul;
    if (!nul_filter_apply(&cutter->nuls, &cutter->carry, chunk, error))
        return false;

    struct text fresh = {chunk->block, chunk->filled};
    if (fresh.size == 0 && chunk->ending == CHUNK_GOES_ON)
        return true;
    /* The second half of a CRLF would count as a line of its own. */
    if (cutter->after_return && !cutter->carry.size && fresh.size && fresh.data[0] == '\n') {
        cutter->after_return = false;
        fresh = text_after(fresh, 1);
        chunk->binary_start -= chunk->binary_start > 0;
    }

    const struct text text = join(cutter, chunk, &fresh);
    const size_t seen = text.size - fresh.size;
    size_t whole = 0;
    if (!find_cut(cutter, chunk, text, seen, block_offset - seen, &whole, error))
        return false;
    /* A record that is still open at the input's end is the extractor's to report, with its line.
     */
    if (chunk->ending == CHUNK_ENDS && whole < text.size) {
        cutter->unended_size = text.size - whole;
        whole = text.size;
    }
    return give_out(cutter, chunk, text, whole, error);
}

struct cutter cutter_start(enum line_rule rule, struct boundaries boundaries, bool is_live)
{
    return (struct cutter){
        .rule = rule, .boundaries = boundaries, .is_live = is_live, .nuls.skips_binary = is_live};
}

void cutter_skip_to(struct cutter *cutter, uint64_t offset, uint8_t line_end)
{
    assert(offset > 0 && !cutter->cuts_anywhere);
    cutter_free(cutter);
    *cutter = cutter_start(cutter->rule, cutter->boundaries, cutter->is_live);
    cutter->has_started = true;
    cutter->after_return = line_end == '\r';
    cutter->nuls.offset = offset;
    cutter->nuls.clean_start = offset - 1;
}

void cutter_free(struct cutter *cutter)
{
    buffer_free(&cutter->carry);
}
