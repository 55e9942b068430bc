#include <config.h>

#include "input/nul_filter.h"

#include <inttypes.h>

#include "base/endian.h"
#include "lines/chunk_boundaries.h"

enum {
    /* A crash or copytruncate leaves whole disk blocks of NULs; binary data has short runs. */
    HOLE_MIN = 64,
    /* This much compressed data has about 20 of the lines that is_noise() looks for. */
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
static size_t drop_open_line(struct buffer *carry, const uint8_t *block, size_t kept)
{
    kept = size_of_whole_lines((struct text){block, kept}, LINES_TEXT);
    if (kept == 0 && carry->size)
        carry->size = size_of_whole_lines(buffer_text(carry), LINES_TEXT);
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

/* Judges the run of NULs that ends before the block's byte `at`. One too short for a hole is binary
   data, which is an error or costs its line. */
static bool end_nul_run(struct nul_filter *filter, struct buffer *carry, struct chunk *chunk,
                        size_t at, size_t *kept, struct error *error)
{
    const uint64_t run = filter->run;
    filter->run = 0;
    if (run == 0 || run >= HOLE_MIN || filter->in_binary_line)
        return true;
    if (!filter->skips_binary)
        return fail_binary(filter->offset + at - run, error);
    *kept = drop_open_line(carry, chunk->block, *kept);
    filter->in_binary_line = true;
    if (chunk->binary_count++ == 0)
        chunk->binary_start = carry->size + *kept;
    if (filter->offset + at >= filter->judged_end) {
        const struct text sample = {chunk->block + at, min_size(chunk->filled - at, NOISE_SAMPLE)};
        filter->judged_end = filter->offset + at + sample.size / 8;
        filter->has_met_noise = chunk->precedes_noise = is_noise(sample);
    }
    return true;
}

/* Compacts the block in place: `at` is the next byte to look at, and `kept` bytes stay so far. */
static bool remove_nuls(struct nul_filter *filter, struct buffer *carry, struct chunk *chunk,
                        struct error *error)
{
    uint8_t *const block = chunk->block;
    const size_t size = chunk->filled;
    size_t kept = 0;
    size_t at = 0;
    do {
        const size_t run = count_nuls(block + at, size - at);
        if (filter->run < HOLE_MIN && filter->run + run >= HOLE_MIN) {
            kept = drop_open_line(carry, block, kept);
            block[kept++] = '\n';
            filter->in_binary_line = false;
        }
        filter->run += run;
        at += run;
        if (run)
            filter->clean_start = filter->offset + at;
        if (at == size)
            break;
        if (!end_nul_run(filter, carry, chunk, at, &kept, error))
            return false;
        if (filter->has_met_noise)
            break;
        for (; filter->in_binary_line && at < size && block[at]; at += filter->in_binary_line)
            filter->in_binary_line = !is_line_end(block[at]);

        const size_t length = strnlen((const char *)block + at, size - at);
        memmove(block + kept, block + at, length);
        kept += length;
        at += length;
    } while (at < size);

    if (chunk->ending == CHUNK_ENDS && !end_nul_run(filter, carry, chunk, size, &kept, error))
        return false;
    chunk->filled = kept;
    return true;
}

bool nul_filter_apply(struct nul_filter *filter, struct buffer *carry, struct chunk *chunk,
                      struct error *error)
{
    const size_t size_as_read = chunk->filled;
    if ((chunk->has_nul || filter->run || filter->in_binary_line) &&
        !remove_nuls(filter, carry, chunk, error))
        return false;
    filter->offset += size_as_read;
    return true;
}
