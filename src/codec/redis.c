#include <config.h>

#include "codec/redis.h"

#include <assert.h>
#include <stdlib.h>

#include "base/endian.h"
#include "hll/estimate.h"
#include "hll/registers.h"

enum {
    CACHE_OFFSET = 8,
    HEADER_SIZE = 16,

    /* Redis's default hll-sparse-max-bytes. */
    SPARSE_SIZE_MAX = 3000,
    SPARSE_RANK_MAX = 32,

    OPCODE_LONG_ZEROS = 0x40,
    OPCODE_RANK = 0x80,
    SHORT_ZEROS_MAX = 64,
    RANK_RUN_MAX = 4,

    /* A type byte, a mark of compression, two lengths of up to 5 bytes and a count of literals. */
    DUMP_PREFIX_MAX = 13,
};

#define CACHE_STALE (UINT64_C(1) << 63)

static bool skip_header(struct cursor *cursor, struct error *error)
{
    if (cursor->rest.size < HEADER_SIZE)
        return cursor_refuse(cursor, cursor->rest.size, error, "cut short inside the header");
    for (size_t i = PREFIX_SIZE; i < CACHE_OFFSET; i++)
        if (cursor->rest.data[i])
            return cursor_refuse(cursor, i, error, "a reserved byte of the header is not zero");
    cursor_skip(cursor, HEADER_SIZE);
    return true;
}

bool redis_decode_sparse(struct cursor *cursor, struct decoding *decoding, struct error *error)
{
    if (!skip_header(cursor, error))
        return false;
    const struct text body = cursor->rest;
    size_t at = 0;
    size_t count = 0;
    for (unsigned index = 0; index < FIXED_REGISTER_COUNT;) {
        const unsigned opcode = at < body.size ? body.data[at] : 0;
        const size_t opcode_size = opcode >= OPCODE_LONG_ZEROS && opcode < OPCODE_RANK ? 2 : 1;
        if (body.size - at < opcode_size)
            return cursor_refuse_short(cursor, body.size, index, FIXED_PRECISION, error);

        unsigned run = opcode + 1;
        if (opcode >= OPCODE_RANK)
            run = opcode % RANK_RUN_MAX + 1;
        else if (opcode >= OPCODE_LONG_ZEROS)
            run = ((opcode - OPCODE_LONG_ZEROS) << 8 | body.data[at + 1]) + 1;
        if (run > FIXED_REGISTER_COUNT - index)
            return cursor_refuse(cursor, at, error, "a run passes the last of the %d registers",
                                 FIXED_REGISTER_COUNT);

        for (unsigned i = 0; opcode >= OPCODE_RANK && i < run; i++)
            decoding->entries[count++] =
                entry_make(index + i, (uint8_t)((opcode - OPCODE_RANK) / RANK_RUN_MAX + 1));
        index += run;
        at += opcode_size;
    }
    decoding->view = (struct sketch_view){
        .description.precision = FIXED_PRECISION,
        .is_empty = count == 0,
        .form = VIEW_ENTRIES,
        .entries = decoding->entries,
        .entry_count = count,
    };
    cursor_skip(cursor, at);
    return true;
}

static unsigned packed_rank(const uint8_t *body, size_t index)
{
    const size_t bit = index * RANK_BITS;
    const unsigned first = body[bit / 8];
    const unsigned last = body[(bit + RANK_BITS - 1) / 8];
    return (first | last << 8) >> bit % 8 & 63;
}

bool redis_decode_dense(struct cursor *cursor, struct decoding *decoding, struct error *error)
{
    if (!skip_header(cursor, error))
        return false;
    const struct text body = cursor->rest;
    if (body.size < FIXED_PACKED_SIZE)
        return cursor_refuse_short(cursor, body.size, body.size * 8 / RANK_BITS, FIXED_PRECISION,
                                   error);
    const uint8_t highest = KERNEL(registers_highest_packed)(body.data, FIXED_REGISTER_COUNT);
    if (highest > FIXED_RANK_MAX) {
        size_t index = 0;
        while (packed_rank(body.data, index) <= FIXED_RANK_MAX)
            index++;
        return cursor_refuse_rank(cursor, index * RANK_BITS / 8, packed_rank(body.data, index),
                                  FIXED_PRECISION, error);
    }
    decoding->view = (struct sketch_view){
        .description.precision = FIXED_PRECISION,
        .is_empty = highest == 0,
        .form = VIEW_PACKED,
        .ranks = body.data,
    };
    cursor_skip(cursor, FIXED_PACKED_SIZE);
    return true;
}

static void append_zeros(struct buffer *out, unsigned run)
{
    if (run > SHORT_ZEROS_MAX)
        buffer_push(out, (uint8_t)(OPCODE_LONG_ZEROS | (run - 1) >> 8));
    if (run)
        buffer_push(out, (uint8_t)(run - 1));
}

/* Returns false, having appended part of it, if the sketch does not suit this encoding. */
static bool append_runs(struct buffer *out, const uint32_t *entries, size_t count)
{
    const size_t size_limit = out->size + SPARSE_SIZE_MAX - HEADER_SIZE;
    unsigned covered = 0;
    for (size_t i = 0; i < count;) {
        const unsigned index = entry_index(entries[i]);
        const uint8_t rank = entry_rank(entries[i]);
        if (rank > SPARSE_RANK_MAX || out->size > size_limit)
            return false;
        unsigned run = 1;
        while (run < RANK_RUN_MAX && i + run < count &&
               entries[i + run] == entry_make(index + run, rank))
            run++;
        append_zeros(out, index - covered);
        buffer_push(out, (uint8_t)(OPCODE_RANK + (rank - 1U) * RANK_RUN_MAX + run - 1));
        covered = index + run;
        i += run;
    }
    append_zeros(out, FIXED_REGISTER_COUNT - covered);
    return out->size <= size_limit;
}

static bool append_sparse(struct buffer *out, const struct sketch *sketch)
{
    size_t count;
    uint32_t *entries = sketch_list(sketch, &count);
    const bool suits = append_runs(out, entries, count);
    free(entries);
    return suits;
}

static void append_dense(struct buffer *out, const struct sketch *sketch)
{
    uint8_t ranks[FIXED_REGISTER_COUNT];
    sketch_copy_ranks(sketch, ranks);
    /* Four ranks make three bytes. Each store writes eight, and the next overwrites the rest. */
    uint8_t *body = buffer_reserve(out, FIXED_PACKED_SIZE + sizeof(uint64_t));
    for (const uint8_t *four = ranks; four < ranks + FIXED_REGISTER_COUNT; four += 4, body += 3)
        store_le64(body, (uint32_t)(four[0] | four[1] << 6 | four[2] << 12 | four[3] << 18));
    out->size += FIXED_PACKED_SIZE;
}

void redis_append(struct buffer *out, const struct sketch *sketch)
{
    assert(sketch_precision(sketch) == FIXED_PRECISION);
    uint8_t header[HEADER_SIZE] = SKETCH_MAGIC;
    const struct estimate estimate = estimate_sketch(sketch);
    header[MAGIC_SIZE] = REDIS_SPARSE;
    store_le64(header + CACHE_OFFSET, estimate.is_saturated ? CACHE_STALE : estimate.count);

    const size_t start = out->size;
    buffer_append(out, (struct text){header, sizeof header});
    if (append_sparse(out, sketch))
        return;
    out->data[start + MAGIC_SIZE] = REDIS_DENSE;
    out->size = start + HEADER_SIZE;
    append_dense(out, sketch);
}

bool redis_is_dump(struct text text)
{
    if (text.size == 0 || text.data[0] != 0)
        return false;
    for (size_t prefix = 2; prefix <= DUMP_PREFIX_MAX && prefix < text.size; prefix++)
        if (text_starts(text_after(text, prefix), SKETCH_MAGIC))
            return true;
    return false;
}
