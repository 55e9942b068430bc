#include <config.h>

#include "input/cutter.h"

#include <inttypes.h>

#include "base/endian.h"

enum {
    /* A crash or copytruncate leaves whole disk blocks of NULs; binary data has short runs. */
    HOLE_MIN = 64,
    /* This much compressed data has about 20 lines of noise. */
    NOISE_SAMPLE = 4096,
    NOISE_LINES_MIN = 3,
};

static bool fail_binary(uint64_t offset, struct error *error)
{
    return error_set(error,
                     "binary data (a NUL at byte %" PRIu64 "); name compressed files rather than "
                     "joining them with cat, or use `zcat -f`; for NUL-terminated records use -z; "
                     "UTF-16 needs its byte-order mark",
                     offset);
}

static size_t count_nuls(const uint8_t *at, size_t size)
{
    size_t count = 0;
    while (size - count >= 8 && load_le64(at + count) == 0)
        count += 8;
    while (count < size && at[count] == 0)
        count++;
    return count;
}

/* Drops the line that the block's first `kept` bytes leave open, and returns what remains. */
static size_t drop_open_line(struct cutter *cutter, const uint8_t *block, size_t kept)
{
    kept = size_of_whole_lines((struct text){block, kept}, LINES_TEXT);
    if (kept == 0 && cutter->carry.size)
        cutter->carry.size = size_of_whole_lines(buffer_text(&cutter->carry), LINES_TEXT);
    return kept;
}

/* Tells a binary file from stray binary records: it also has lines that are plainly not text but
   hold no NUL, and that would be counted. */
static bool is_noise(struct text sample)
{
    size_t lines = 0;
    bool has_nul = true;
    bool has_control = false;
    bool has_high = false;
    for (size_t i = 0; i < sample.size; i++) {
        const uint8_t byte = sample.data[i];
        if (is_line_end(byte)) {
            lines += has_control && has_high && !has_nul;
            has_nul = has_control = has_high = false;
        }
        has_nul |= byte == 0;
        /* Lower codes serve as separators, and ESC brings colours. */
        has_control |= byte >= 0x0e && byte <= 0x1a;
        has_high |= byte >= 0x80;
    }
    return lines >= NOISE_LINES_MIN;
}

/* For the end of a run of NULs, which is before the block's byte `at`. */
static bool end_nul_run(struct cutter *cutter, struct chunk *chunk, size_t at, size_t *kept,
                        struct error *error)
{
    const uint64_t run = cutter->nul_run;
    cutter->nul_run = 0;
    if (run == 0 || run >= HOLE_MIN || cutter->in_binary_line)
        return true;
    if (!cutter->is_live)
        return fail_binary(cutter->offset + at - run, error);
    *kept = drop_open_line(cutter, chunk->block, *kept);
    cutter->in_binary_line = true;
    if (chunk->binary_count++ == 0)
        chunk->binary_start = cutter->carry.size + *kept;
    if (cutter->offset + at >= cutter->judged_end) {
        const struct text sample = {chunk->block + at, min_size(chunk->filled - at, NOISE_SAMPLE)};
        cutter->judged_end = cutter->offset + at + sample.size / 8;
        cutter->has_met_noise = chunk->precedes_noise = is_noise(sample);
    }
    return true;
}

/* Shrinks each hole, with the fragment before it, to a line end. Empties binary lines if live. */
static bool remove_nuls(struct cutter *cutter, struct chunk *chunk, struct error *error)
{
    uint8_t *const block = chunk->block;
    const size_t size = chunk->filled;
    size_t kept = 0;
    size_t at = 0;
    do {
        const size_t run = count_nuls(block + at, size - at);
        if (cutter->nul_run < HOLE_MIN && cutter->nul_run + run >= HOLE_MIN) {
            kept = drop_open_line(cutter, block, kept);
            block[kept++] = '\n';
            cutter->in_binary_line = false;
        }
        cutter->nul_run += run;
        at += run;
        if (at == size)
            break;
        if (!end_nul_run(cutter, chunk, at, &kept, error))
            return false;
        if (cutter->has_met_noise)
            break;
        for (; cutter->in_binary_line && at < size && block[at]; at += cutter->in_binary_line)
            cutter->in_binary_line = !is_line_end(block[at]);

        const size_t length = strnlen((const char *)block + at, size - at);
        memmove(block + kept, block + at, length);
        kept += length;
        at += length;
    } while (at < size);

    if (chunk->ending == CHUNK_ENDS && !end_nul_run(cutter, chunk, size, &kept, error))
        return false;
    chunk->filled = kept;
    return true;
}

/* Returns the carry and the block as one, padded. */
static struct text join(struct cutter *cutter, struct chunk *chunk, struct text *fresh)
{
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
    if (chunk->ending == CHUNK_ENDS && size && start[size - 1] != terminator) {
        start[size++] = terminator;
        fresh->size++;
    }
    memset(start + size, 0, TEXT_PADDING);
    fresh->data = start + size - fresh->size;
    return (struct text){start, size};
}

/* The first `seen` bytes are known to end no record. A format is shown only whole lines, because
   the rest may yet be dropped. */
static bool find_whole(const struct cutter *cutter, struct text text, size_t seen, enum hurry hurry,
                       size_t *whole, struct error *error)
{
    const struct boundaries *boundaries = &cutter->boundaries;
    if (boundaries->find && (hurry == HURRY_FINAL || text.size > RECORD_MAX))
        seen = 0;
    const size_t fresh = size_of_whole_lines(text_after(text, seen), cutter->rule);
    *whole = fresh ? seen + fresh : 0;
    /* The format should not wait for the end of a first line that is too long to be its header. */
    if (boundaries->find && *whole == 0 && !cutter->has_started && seen < HEAD_SIZE_MAX &&
        text.size >= HEAD_SIZE_MAX)
        return boundaries->find(boundaries->context, text, hurry, whole, error);
    return !boundaries->find || (*whole == 0 && hurry != HURRY_FINAL) ||
           boundaries->find(boundaries->context, (struct text){text.data, *whole}, hurry, whole,
                            error);
}

static bool check_length(const struct cutter *cutter, struct text text, size_t seen,
                         uint64_t block_offset, struct error *error)
{
    size_t whole = 0;
    if (text.size <= RECORD_MAX)
        return true;
    if (!find_whole(cutter, (struct text){text.data, RECORD_MAX + 1}, seen, HURRY_SOME, &whole,
                    error))
        return false;
    return whole > 0 || error_set(error, "the record at byte %" PRIu64 " is longer than 64 MiB%s",
                                  block_offset - seen,
                                  cutter->boundaries.find ? "; is a quote not closed?" : "");
}

bool cutter_cut(struct cutter *cutter, struct chunk *chunk, struct error *error)
{
    if (cutter->has_met_noise)
        return true;
    const uint64_t block_offset = cutter->offset;
    const size_t size_as_read = chunk->filled;
    if ((chunk->has_nul || cutter->nul_run || cutter->in_binary_line) &&
        !remove_nuls(cutter, chunk, error))
        return false;
    cutter->offset += size_as_read;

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
    enum hurry hurry = cutter->is_live || text.size > RECORD_MAX ? HURRY_SOME : HURRY_NONE;
    if (chunk->ending != CHUNK_GOES_ON)
        hurry = HURRY_FINAL;
    size_t whole = 0;
    if (!check_length(cutter, text, seen, block_offset, error) ||
        !find_whole(cutter, text, seen, hurry, &whole, error))
        return false;
    /* A record that is still open is the scanner's to report, with its line. */
    if (chunk->ending == CHUNK_ENDS)
        whole = text.size;

    if (text.data == cutter->carry.data) {
        if (whole == 0)
            return true;
        chunk->large = cutter->carry;
        cutter->carry = (struct buffer){0};
    }
    cutter->carry.size = 0;
    buffer_append(&cutter->carry, text_after(text, whole));
    if (whole)
        cutter->after_return = text.data[whole - 1] == '\r';
    chunk->text = (struct text){text.data, whole};
    chunk->is_first = !cutter->has_started;
    cutter->has_started |= whole > 0;
    return true;
}

void cutter_free(struct cutter *cutter)
{
    buffer_free(&cutter->carry);
}
