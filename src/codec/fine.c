#include <config.h>

#include "codec/fine.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codec/ascii.h"
#include "codec/tagged.h"
#include "hll/registers.h"

enum {
    PRECISION_SIZE = 2,
    NO_DIGIT = 0xff,

    /* No text starts with this many hashes or ranks by chance. */
    CONVINCING_HASHES = 64,
    CONVINCING_SIZE = 2 * REGISTERS_STEP,
};

struct header {
    unsigned precision; /* 0 if it is cut or invalid */
    size_t size;
    bool has_hashes;
};

static struct header read_header(struct text text)
{
    assert(text.size >= PREFIX_SIZE);
    if (text.data[MAGIC_SIZE] == FINE_EXACT)
        return (struct header){PRECISION_EXACT, PREFIX_SIZE, true};
    struct header header = {0, PREFIX_SIZE + PRECISION_SIZE, text.data[MAGIC_SIZE] == FINE_HASHES};
    struct text digits = text_first(text_after(text, PREFIX_SIZE), PRECISION_SIZE);
    size_t precision;
    if (text_take_number(&digits, &precision) && precision > FIXED_PRECISION &&
        precision <= PRECISION_MAX)
        header.precision = (unsigned)precision;
    return header;
}

static bool skip_header(struct cursor *cursor, struct header header, struct error *error)
{
    if (cursor->rest.size < header.size)
        return cursor_refuse(cursor, cursor->rest.size, error, "cut short inside the header");
    if (!header.precision)
        return cursor_refuse(cursor, PREFIX_SIZE, error, "the precision is not from %d to %d",
                             FIXED_PRECISION + 1, PRECISION_MAX);
    cursor_skip(cursor, header.size);
    return true;
}

static size_t hashes_max(unsigned precision, size_t memory_limit)
{
    return precision == PRECISION_EXACT ? memory_limit / sizeof(uint64_t) : hash_limit(precision);
}

/* Returns how many of `count` groups of digits are hashes that rise. */
static size_t read_hashes(const uint8_t *digits, size_t count, uint64_t *hashes)
{
    uint8_t values[UINT8_MAX + 1];
    memset(values, NO_DIGIT, sizeof values);
    for (int value = 0; value < 1 << DIGIT_BITS; value++)
        values[(uint8_t)BASE64URL_DIGITS[value]] = (uint8_t)value;

    for (size_t i = 0; i < count; i++, digits += FINE_HASH_SIZE) {
        uint64_t hash = values[digits[0]];
        /* The first digit has two bits to spare, which must be zero. */
        uint64_t seen = hash << (FINE_HASH_SIZE * DIGIT_BITS - 64);
#pragma GCC unroll 10
        for (size_t digit = 1; digit < FINE_HASH_SIZE; digit++) {
            seen |= values[digits[digit]];
            hash = hash << DIGIT_BITS | values[digits[digit]];
        }
        if (seen >> DIGIT_BITS || (i && hash <= hashes[i - 1]))
            return i;
        hashes[i] = hash;
    }
    return count;
}

static struct text before_tag(struct text text)
{
    struct text body;
    text_split(&text, TAGGED_MARK, &body);
    return body;
}

bool fine_decode_hashes(struct cursor *cursor, struct decoding *decoding, struct error *error)
{
    const struct header header = read_header(cursor->rest);
    if (!skip_header(cursor, header, error))
        return false;
    const size_t limit = hashes_max(header.precision, decoding->memory_limit);
    const struct text body = before_tag(cursor->rest);
    const size_t whole = body.size / FINE_HASH_SIZE;
    const size_t count = min_size(whole, limit);
    decoding->hashes = memory_resize(NULL, count + 1, sizeof *decoding->hashes);
    const size_t sound = read_hashes(body.data, count, decoding->hashes);
    cursor_skip(cursor, sound * FINE_HASH_SIZE);
    if (sound < count)
        return cursor_refuse(cursor, 0, error, "a hash is malformed or out of order");
    if (whole > limit && header.precision == PRECISION_EXACT)
        return error_set(error, "an exact sketch needs more than %zu bytes; raise --max-memory",
                         decoding->memory_limit);
    if (whole > limit)
        return cursor_refuse(cursor, 0, error, "precision %u keeps at most %zu hashes",
                             header.precision, limit);
    if (body.size % FINE_HASH_SIZE)
        return cursor_refuse(cursor, 0, error, "cut short inside a hash");
    decoding->view = (struct sketch_view){
        .description.precision = header.precision,
        .is_empty = count == 0,
        .form = VIEW_HASHES,
        .hashes = decoding->hashes,
        .hash_count = count,
    };
    return true;
}

bool fine_decode_registers(struct cursor *cursor, struct decoding *decoding, struct error *error)
{
    const struct cursor start = *cursor;
    const struct header header = read_header(cursor->rest);
    if (!skip_header(cursor, header, error) ||
        !ascii_decode_ranks(cursor, header.precision, decoding, error))
        return false;
    return !decoding->view.is_empty ||
           cursor_refuse(&start, header.size, error, "every register is zero");
}

size_t fine_measure(struct text text, size_t memory_limit)
{
    const struct header header = read_header(text);
    if (!header.precision)
        return header.size;
    if (!header.has_hashes)
        return header.size + register_count(header.precision);
    const struct text body = before_tag(text_after(text, header.size));
    const size_t count = body.size / FINE_HASH_SIZE;
    if (header.size + body.size < text.size)
        return header.size + body.size;
    if (count > hashes_max(header.precision, memory_limit))
        return 0;

    /* A look at the last two hashes refuses endless text long before the limit does. */
    uint64_t last[2];
    const size_t probed = min_size(count, COUNT_OF(last));
    const bool goes_on =
        read_hashes(body.data + (count - probed) * FINE_HASH_SIZE, probed, last) == probed;
    return goes_on ? text.size + 1 : 0;
}

bool fine_starts_long_sketch(struct text text)
{
    const struct header header = read_header(text);
    if (!header.precision || text.size < header.size + CONVINCING_SIZE)
        return false;
    const uint8_t *body = text.data + header.size;
    uint64_t hashes[CONVINCING_HASHES];
    return header.has_hashes ? read_hashes(body, COUNT_OF(hashes), hashes) == COUNT_OF(hashes)
                             : KERNEL(registers_highest)(body, CONVINCING_SIZE, DENSE_ZERO) <=
                                   rank_max(header.precision);
}

static void append_hashes(struct buffer *out, const struct sketch *sketch)
{
    const struct hash_set set = sketch_hashes(sketch);
    const size_t count = set.count;
    uint64_t *hashes = hash_set_list(&set);
    uint8_t *at = buffer_reserve(out, count * FINE_HASH_SIZE);
    for (size_t i = 0; i < count; i++)
        at = ascii_put_digits(at, hashes[i], FINE_HASH_SIZE);
    out->size += count * FINE_HASH_SIZE;
    free(hashes);
}

void fine_append(struct buffer *out, const struct sketch *sketch)
{
    const unsigned precision = sketch_precision(sketch);
    assert(precision > FIXED_PRECISION);
    const bool has_hashes = sketch_holds_hashes(sketch);
    buffer_append(out, text_of(SKETCH_MAGIC));
    if (precision == PRECISION_EXACT) {
        buffer_push(out, FINE_EXACT);
    } else {
        buffer_push(out, has_hashes ? FINE_HASHES : FINE_REGISTERS);
        buffer_push(out, (uint8_t)('0' + precision / 10));
        buffer_push(out, (uint8_t)('0' + precision % 10));
    }
    if (has_hashes)
        append_hashes(out, sketch);
    else
        ascii_append_ranks(out, sketch);
}
