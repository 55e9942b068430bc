#include <config.h>

#include "codec/ascii.h"

#include <assert.h>
#include <stdlib.h>

#include "base/escape.h"
#include "codec/entries.h"
#include "codec/tagged.h"
#include "hll/registers.h"

enum {
    SPARSE_ENTRIES_MAX = 750
};

static const char digits[] = BASE64URL_DIGITS;

/* Returns -1 for a byte that is not a digit. */
static int digit_value(uint8_t byte)
{
    const char *found = memchr(digits, byte, sizeof digits - 1);
    return found ? (int)(found - digits) : -1;
}

static bool ends_body(struct text text)
{
    return text.size == 0 || cursor_line_end_size(text) || tagged_starts(text);
}

static bool refuse_byte(const struct cursor *cursor, size_t ahead, const char *expected,
                        struct error *error)
{
    const struct text byte = {cursor->rest.data + ahead, 1};
    return cursor_refuse(cursor, ahead, error, "'%s' is not %s", escape_shown(byte).string,
                         expected);
}

static bool read_entry(const struct cursor *cursor, uint32_t *entry, struct error *error)
{
    *entry = 0;
    for (size_t i = 0; i < ASCII_ENTRY_SIZE; i++) {
        if (ends_body(text_after(cursor->rest, i)))
            return cursor_refuse(cursor, i, error, "cut short inside a register");
        const int value = digit_value(cursor->rest.data[i]);
        if (value < 0)
            return refuse_byte(cursor, i, "a base64url digit", error);
        *entry = *entry << DIGIT_BITS | (uint32_t)value;
    }
    return true;
}

/* Puts into words why the kernels stopped after `sound` entries. */
static bool refuse_entry(struct cursor *cursor, size_t sound, struct error *error)
{
    uint32_t previous = 0;
    if (sound) {
        cursor_skip(cursor, (sound - 1) * ASCII_ENTRY_SIZE);
        read_entry(cursor, &previous, error);
        cursor_skip(cursor, ASCII_ENTRY_SIZE);
    }
    uint32_t entry;
    if (!read_entry(cursor, &entry, error))
        return false;
    const unsigned index = entry_index(entry);
    if (index >= FIXED_REGISTER_COUNT)
        return cursor_refuse(cursor, 0, error, "index %u is over %d", index,
                             FIXED_REGISTER_COUNT - 1);
    if (sound && index <= entry_index(previous))
        return cursor_refuse(cursor, 0, error, "index %u is %s", index,
                             index == entry_index(previous) ? "repeated" : "out of order");
    if (entry_rank(entry) == 0)
        return cursor_refuse(cursor, ASCII_ENTRY_SIZE - 1, error, "rank 0 in a sparse sketch");
    assert(entry_rank(entry) > FIXED_RANK_MAX);
    return cursor_refuse_rank(cursor, ASCII_ENTRY_SIZE - 1, entry_rank(entry), FIXED_PRECISION,
                              error);
}

bool ascii_decode_sparse(struct cursor *cursor, struct decoding *decoding, struct error *error)
{
    cursor_skip(cursor, PREFIX_SIZE);
    const size_t count = KERNEL(entries_decode)(cursor->rest, decoding->entries);
    const struct sifted sifted = KERNEL(entries_sift)(decoding->entries, count, decoding->floor);
    const struct text after = text_after(cursor->rest, count * ASCII_ENTRY_SIZE);
    if (sifted.sound < count || !(ends_body(after) || text_starts(after, SKETCH_MAGIC)))
        return refuse_entry(cursor, sifted.sound, error);
    decoding->view = (struct sketch_view){
        .description.precision = FIXED_PRECISION,
        .is_empty = count == 0,
        .form = VIEW_ENTRIES,
        .entries = decoding->entries,
        .entry_count = sifted.kept,
    };
    cursor_skip(cursor, count * ASCII_ENTRY_SIZE);
    return true;
}

static bool refuse_dense(const struct cursor *cursor, unsigned precision, struct error *error)
{
    const struct text body = cursor->rest;
    size_t index = 0;
    while (index < body.size && (uint8_t)(body.data[index] - DENSE_ZERO) <= rank_max(precision))
        index++;
    if (ends_body(text_after(body, index)))
        return cursor_refuse_short(cursor, index, index, precision, error);
    if (index >= MAGIC_SIZE && text_starts(text_after(body, index - MAGIC_SIZE), SKETCH_MAGIC))
        return cursor_refuse_short(cursor, index - MAGIC_SIZE, index - MAGIC_SIZE, precision,
                                   error);
    if (body.data[index] < DENSE_ZERO)
        return refuse_byte(cursor, index, "a rank", error);
    return cursor_refuse_rank(cursor, index, (unsigned)(body.data[index] - DENSE_ZERO), precision,
                              error);
}

bool ascii_decode_ranks(struct cursor *cursor, unsigned precision, struct decoding *decoding,
                        struct error *error)
{
    const size_t count = register_count(precision);
    if (cursor->rest.size < count)
        return refuse_dense(cursor, precision, error);
    const uint8_t highest = KERNEL(registers_highest)(cursor->rest.data, count, DENSE_ZERO);
    if (highest > rank_max(precision))
        return refuse_dense(cursor, precision, error);
    decoding->view = (struct sketch_view){
        .description.precision = precision,
        .is_empty = highest == 0,
        .form = VIEW_BYTES,
        .ranks = cursor->rest.data,
        .zero = DENSE_ZERO,
    };
    cursor_skip(cursor, count);
    return true;
}

bool ascii_decode_dense(struct cursor *cursor, struct decoding *decoding, struct error *error)
{
    cursor_skip(cursor, PREFIX_SIZE);
    return ascii_decode_ranks(cursor, FIXED_PRECISION, decoding, error);
}

static void append_sparse(struct buffer *out, const struct sketch *sketch)
{
    size_t count;
    uint32_t *entries = sketch_list(sketch, &count);
    uint8_t *at = buffer_reserve(out, count * ASCII_ENTRY_SIZE);
    for (size_t i = 0; i < count; i++) {
        const uint32_t entry = entries[i];
#pragma GCC unroll 4
        for (size_t digit = ASCII_ENTRY_SIZE; digit > 0; digit--)
            at = ascii_put_digits(at, entry >> (digit - 1) * DIGIT_BITS, 1);
    }
    out->size += count * ASCII_ENTRY_SIZE;
    free(entries);
}

void ascii_append_ranks(struct buffer *out, const struct sketch *sketch)
{
    const size_t count = sketch_register_count(sketch);
    uint8_t *body = buffer_reserve(out, count);
    sketch_copy_ranks(sketch, body);
    /* gcc makes vectors only of a loop whose length it knows. */
    for (uint8_t *part = body; part < body + count; part += REGISTERS_STEP)
        for (size_t i = 0; i < REGISTERS_STEP; i++)
            part[i] += DENSE_ZERO;
    out->size += count;
}

void ascii_append(struct buffer *out, const struct sketch *sketch)
{
    assert(sketch_precision(sketch) == FIXED_PRECISION);
    buffer_append(out, text_of(SKETCH_MAGIC));
    const bool is_sparse = sketch_used(sketch) <= SPARSE_ENTRIES_MAX;
    buffer_push(out, is_sparse ? ASCII_SPARSE : ASCII_DENSE);
    if (is_sparse)
        append_sparse(out, sketch);
    else
        ascii_append_ranks(out, sketch);
}
