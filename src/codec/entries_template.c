#include <config.h>

#include "codec/entries.h"

#include <assert.h>

#include "simd/primitives_template.h"

typedef uint32_t entry_vector __attribute__((vector_size(sizeof(bytes))));

enum {
    VECTOR_ENTRIES = sizeof(bytes) / sizeof(uint32_t),
    ENTRY_LIMIT = FIXED_REGISTER_COUNT << RANK_BITS,
};

_Static_assert(ENTRIES_ROOM > FIXED_REGISTER_COUNT + (int)VECTOR_ENTRIES,
               "a vector is loaded from the entry after the last");

size_t KERNEL(entries_find_tab_or_lf)(struct text text)
{
    size_t at = 0;
#pragma GCC unroll 4
    for (; at < text.size - text.size % BLOCK_SIZE; at += BLOCK_SIZE) {
        const uint64_t found = block_either(block_load(text.data + at), '\t', '\n');
        if (UNLIKELY(found))
            return at + mask_first(found);
    }
    while (at < text.size && text.data[at] != '\t' && text.data[at] != '\n')
        at++;
    return at;
}

static ALWAYS_INLINE entry_vector entries_load(const uint32_t *at)
{
    return (entry_vector)bytes_load((const uint8_t *)at);
}

#ifdef HAVE_BYTES_LOOKUP

/* A byte's row and column in the ASCII table each give a set of bits, and it is a digit if they
   share none: each pattern of digits in a row has a bit, which is set in the columns that it lacks.
   '_' alone shares two other bits, which add up to what it needs over P to Z's offset.

   'Q' is 0x51: row 5 has P_TO_Z_OR_LINE and column 1 has not, so 'Q' is a digit, worth 0x51 - 'A'.
   '[' is 0x5b: column 11 has that bit too, so '[' is a stray. */
static ALWAYS_INLINE bytes digit_values(bytes text, bytes *strays)
{
    enum {
        NONE = 0x02,
        DASH = 0x04,
        DECIMAL = 0x08,
        A_TO_O = 0x10,
        P_TO_Z = 0x40,
        P_TO_Z_OR_LINE = 0x80,
        LINE = 63 - ('_' - 'A'),
        LOW = NONE | DASH,
        HIGH = LOW | DECIMAL | P_TO_Z | P_TO_Z_OR_LINE,
    };
    /* clang-format off */
    static const uint8_t rows[16] = {
        NONE, NONE, DASH, DECIMAL, A_TO_O, P_TO_Z_OR_LINE | LINE, A_TO_O, P_TO_Z,
        NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE,
    };
    static const uint8_t columns[16] = {
        LOW | A_TO_O, LOW, LOW, LOW, LOW, LOW, LOW, LOW,
        LOW, LOW, LOW | DECIMAL, HIGH, HIGH, HIGH - DASH, HIGH, HIGH - P_TO_Z_OR_LINE + LINE,
    };
    static const uint8_t offsets[16] = {
        0, 0, 62 - '-', 52 - '0', 256 - 'A', 256 - 'A', 256 + 26 - 'a', 256 + 26 - 'a',
    };
    /* clang-format on */
    const bytes row = text >> 4;
    const bytes shared = bytes_lookup(rows, row) & bytes_lookup(columns, text & 15);
    *strays = shared & (uint8_t)~LINE;
    return text + bytes_lookup(offsets, row) + shared;
}

#else

/* Gives a byte within the range its value plus a mark of 64, and any other byte 0. */
static ALWAYS_INLINE bytes range_values(bytes text, uint8_t first, uint8_t last, uint8_t value)
{
    const bytes place = text - first;
    return (place + value + 64) & (bytes)(place <= (uint8_t)(last - first));
}

static ALWAYS_INLINE bytes digit_values(bytes text, bytes *strays)
{
    const bytes marked = range_values(text, 'A', 'Z', 0) | range_values(text, 'a', 'z', 26) |
                         range_values(text, '0', '9', 52) | range_values(text, '-', '-', 62) |
                         range_values(text, '_', '_', 63);
    *strays = ~marked & 64;
    return marked & 63;
}

#endif

/* Returns a word that is not zero for each group of digits that is no entry. */
static ALWAYS_INLINE entry_vector decode_vector(const uint8_t *at, uint32_t *out)
{
    bytes strays;
    const entry_vector decoded =
        (entry_vector)bytes_join_sixes(digit_values(bytes_load(at), &strays));
    memcpy(out, &decoded, sizeof decoded);
    return (entry_vector)strays | (decoded & ~(ENTRY_LIMIT - 1U));
}

static ALWAYS_INLINE size_t leading_entries(entry_vector stops)
{
    size_t count = 0;
    while (stops[count] == 0)
        count++;
    return count;
}

size_t KERNEL(entries_decode)(struct text text, uint32_t entries[ENTRIES_ROOM])
{
    const size_t whole = min_size(text.size / sizeof(bytes) * VECTOR_ENTRIES, FIXED_REGISTER_COUNT);
    for (size_t count = 0; count < whole; count += VECTOR_ENTRIES) {
        const entry_vector stops = decode_vector(text.data + 4 * count, entries + count);
        if (bytes_any((bytes)stops))
            return count + leading_entries(stops);
    }
    if (whole == FIXED_REGISTER_COUNT)
        return whole;
    uint8_t padded[sizeof(bytes)] = {0};
    memcpy(padded, text.data + 4 * whole, text.size % sizeof padded);
    return whole + leading_entries(decode_vector(padded, entries + whole));
}

/* Stores the entries whose word in `wanted` has its top bit set, and returns how many. Without an
   instruction for that, it is quicker to keep all `count` if there is one. */
static ALWAYS_INLINE size_t keep_wanted(uint32_t *out, entry_vector entries, entry_vector wanted,
                                        size_t count)
{
#ifdef HAVE_BYTES_KEEP_WORDS
    (void)count;
    return bytes_keep_words(out, (bytes)entries, (bytes)wanted);
#else
    memcpy(out, &entries, sizeof entries);
    return bytes_any((bytes)(wanted >> 31)) * min_size(count, VECTOR_ENTRIES);
#endif
}

/* Each test is a subtraction whose top bit is the answer: a < b if a - b is negative. That spares
   AVX-512 its few units for masks. With a floor of 2, and entries written as index:rank:

                                        5:3   9:1   9:4   12:0  past the end
       present    lane < count          yes   yes   yes   yes   no
       unordered  next <= index:63      no    yes   no    no    no
       misranked  rank < 1 or over 51   no    no    no    yes   no
       wanted     floor < rank          yes   no    yes   no    no

   The first flaw is in lane 1, and blames the entry after it, so two entries are sound. */
struct sifted KERNEL(entries_sift)(uint32_t entries[ENTRIES_ROOM], size_t count, uint8_t floor)
{
    static const uint32_t lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    _Static_assert(VECTOR_ENTRIES <= COUNT_OF(lane_numbers), "each lane needs a number");
    assert(count <= FIXED_REGISTER_COUNT);
    entry_vector present = entries_load(lane_numbers) - (uint32_t)count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i += VECTOR_ENTRIES, present += VECTOR_ENTRIES) {
        const entry_vector these = entries_load(entries + i);
        const entry_vector next = entries_load(entries + i + 1);
        const entry_vector ranks = these & 63;
        /* Adding ~x subtracts x + 1, and present + 1 tells whether the next entry is present. */
        const entry_vector unordered = (next + ~(these | 63)) & (present + 1);
        const entry_vector misranked = ((ranks - 1) | (FIXED_RANK_MAX - ranks)) & present;
        const entry_vector flaws = (unordered | misranked) >> 31;
        if (UNLIKELY(bytes_any((bytes)flaws))) {
            const size_t lane = leading_entries(flaws);
            return (struct sifted){.sound = i + lane + (misranked[lane] >> 31 ? 0 : 1)};
        }
        kept += keep_wanted(entries + kept, these, (floor - ranks) & present, count - i);
    }
    return (struct sifted){count, kept};
}
