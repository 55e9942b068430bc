/* Holds each kernel that this CPU runs against plain loops, with every buffer ending at a guard
   page. Prints the kernels that it checked. */
#include <config.h>

#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "codec/entries.h"
#include "hash/spans.h"
#include "hll/registers.h"
#include "lines/split.h"

enum {
    LONGEST_TEXT = 1 << 17
};

static uint64_t seed;
static uint8_t *text_end, *registers_end, *spans_end, *hashes_end;

/* Returns the address of an inaccessible page, with room before it. */
static uint8_t *guard_page(void)
{
    const size_t room = (size_t)2 * LONGEST_TEXT;
    uint8_t *start = mmap(NULL, 2 * room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(start != MAP_FAILED && mprotect(start, room, PROT_READ | PROT_WRITE) == 0);
    return start + room;
}

static struct span *guarded_spans(void)
{
    return (struct span *)spans_end - BATCH_ROOM;
}

static uint64_t *guarded_hashes(void)
{
    return (uint64_t *)hashes_end - BATCH_ROOM;
}

static void check_known_hashes(void)
{
    static const struct {
        const char *element;
        uint64_t hash;
        unsigned index;
        uint8_t rank;
    } known[] = {
        {"", 0xd8dfea6585bc9732, 5938, 2},
        {"a", 0x53d2470a9b43b1a7, 12711, 2},
        {"ab", 0x0eaed676437142cf, 719, 1},
        {"abc", 0x77ec90aeb374e502, 9474, 1},
        {"abcd", 0xb079ee3d44202b3e, 11070, 8},
        {"abcde", 0x52a7daa2324a0e8e, 3726, 4},
        {"abcdef", 0x3a4f3a74f538b54f, 13647, 2},
        {"abcdefg", 0x22fe613bb08c9602, 5634, 2},
        {"abcdefgh", 0xf3a65df559914567, 1383, 1},
        {"abcdefghi", 0x834fba4d9152daf7, 6903, 1},
        {"abcdefghijklmno", 0x10350863b35a3059, 12377, 4},
        {"abcdefghijklmnop", 0xd006e2f88c34e470, 9328, 1},
        {"abcdefghijklmnopq", 0x876ed29fb39e50af, 4271, 1},
        {"abcdefghijklmnopqrstuvwxyz0123456789", 0xc590a7408bc1fde6, 15846, 1},
        {"ip:203.0.113.7", 0xa606add087422bd0, 11216, 4},
        {"lectora-\xc3\xb1", 0x57193dc219736c92, 11410, 1},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        CHECK(murmur_hash(text_of(known[i].element)) == known[i].hash);
        CHECK(hash_index(known[i].hash, FIXED_PRECISION) == known[i].index);
        CHECK(hash_rank(known[i].hash, FIXED_PRECISION) == known[i].rank);
    }
    const uint64_t binary = murmur_hash((struct text){(const uint8_t *)"\xff\x00\xfe\x80", 4});
    CHECK(binary == 0xef974e1d3fb0f399 && hash_index(binary, FIXED_PRECISION) == 13209 &&
          hash_rank(binary, FIXED_PRECISION) == 1);
    CHECK(hash_rank(0, FIXED_PRECISION) == FIXED_RANK_MAX &&
          hash_rank(UINT64_C(1) << 63, FIXED_PRECISION) == FIXED_RANK_MAX - 1);
}

/* Random bytes, padding too, with something special about once in `spacing`. */
static struct text random_text(size_t size, uint32_t spacing, uint8_t last)
{
    static const char *const special[] = {"\n", "\n", "\n", "\r\n", "\r", "", " ", "\xef\xbb\xbf"};
    const uint32_t kinds = 1 + random_below(&seed, COUNT_OF(special));
    uint8_t *data = text_end - TEXT_PADDING - size;
    for (uint8_t *at = data; at < text_end;) {
        const char *piece = special[random_below(&seed, kinds)];
        if (random_below(&seed, spacing) != 0)
            *at++ = (uint8_t)(kinds < 5 ? 'a' + random_below(&seed, 26) : random_next(&seed));
        else
            do
                *at++ = (uint8_t)*piece;
            while (*piece && *++piece && at < text_end);
    }
    data[size - 1] = last;
    return (struct text){data, size};
}

/* Lines of up to `spread` more than `shortest` letters that all end alike, with a few flaws. */
static struct text regular_text(size_t size, uint32_t shortest, uint32_t spread)
{
    static const char *const flaws[] = {"\n", "\r", "\r\n", " ", "\t", "\xef\xbb\xbf"};
    const bool is_crlf = random_below(&seed, 2);
    uint8_t *data = text_end - TEXT_PADDING - size;
    for (size_t at = 0; at < size;) {
        for (size_t left = shortest + random_below(&seed, spread + 1); left && at < size; left--)
            data[at++] = (uint8_t)('a' + random_below(&seed, 26));
        if (is_crlf)
            data[at++] = '\r';
        data[at++] = '\n';
    }
    for (size_t left = size > 4 ? random_below(&seed, 3) : 0; left; left--) {
        const struct text flaw = text_of(flaws[random_below(&seed, COUNT_OF(flaws))]);
        memcpy(data + random_below(&seed, (uint32_t)size - 4), flaw.data, flaw.size);
    }
    if (is_crlf && size > 1)
        data[size - 2] = '\r';
    data[size - 1] = '\n';
    return (struct text){data, size};
}

static bool next_line(struct line_cursor *cursor, struct span *line)
{
    const uint8_t *data = cursor->text.data;
    const bool raw = cursor->rule != LINES_TEXT;
    while (cursor->position < cursor->text.size) {
        *line = (struct span){(uint32_t)cursor->position, (uint32_t)cursor->position};
        while (raw ? data[line->end] != line_terminator(cursor->rule)
                   : !is_line_end(data[line->end]))
            line->end++;
        cursor->position = line->end + 1;
        while (!raw && starts_with_bom(data + line->start))
            line->start += BOM_SIZE;
        if (!raw && cursor->trim)
            *line = span_trim(data, *line);
        if (raw || line->start < line->end)
            return true;
    }
    return false;
}

static int compare_hashes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t));
}

static void check_hashes(struct text text, const struct span *spans, size_t count)
{
    uint64_t *hashes = guarded_hashes();
    const uint8_t floor = (uint8_t)random_below(&seed, 3);
    const unsigned precision =
        PRECISION_MIN + random_below(&seed, PRECISION_MAX - PRECISION_MIN + 1);
    uint64_t above[BATCH_MAX];
    size_t above_count = 0;
    KERNEL(hash_each)(text, spans, count, hashes);
    for (size_t i = 0; i < count; i++) {
        CHECK(hashes[i] == murmur_hash(span_text(text.data, spans[i])));
        if (hash_rank(hashes[i], precision) > floor)
            above[above_count++] = hashes[i];
    }

    CHECK(KERNEL(hash_set)(text, spans, count, zeros_above_rank(floor, precision), hashes) ==
          above_count);
    qsort(hashes, above_count, sizeof *hashes, compare_hashes);
    qsort(above, above_count, sizeof *above, compare_hashes);
    CHECK(memcmp(hashes, above, above_count * sizeof *above) == 0);
}

/* A short span at the text's end may then share a vector with a long one that follows it. */
static void reverse(struct span *spans, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const struct span span = spans[i];
        spans[i] = spans[count - 1 - i];
        spans[count - 1 - i] = span;
    }
}

static void check_lines(struct text text, enum line_rule rule)
{
    const size_t size = text.size;
    struct line_cursor cursor = {text, rule, .trim = random_below(&seed, 2)};
    struct line_cursor reference = cursor;
    struct span *lines = guarded_spans();
    struct span line;
    while (cursor.position < size) {
        const size_t count = KERNEL(split_lines)(&cursor, lines);
        CHECK(count <= BATCH_MAX);
        for (size_t i = 0; i < count; i++)
            CHECK(next_line(&reference, &line) && memcmp(&line, &lines[i], sizeof line) == 0);
        check_hashes(text, lines, count);
        reverse(lines, count);
        check_hashes(text, lines, count);
    }
    CHECK(!next_line(&reference, &line));

    size_t ends = 0;
    for (size_t i = 0; i < size; i++)
        ends += text.data[i] == '\r' || (text.data[i] == '\n' && (!i || text.data[i - 1] != '\r'));
    CHECK(KERNEL(count_lines)(text) == ends);
}

static void check_texts(size_t size, uint32_t spacing)
{
    const enum line_rule rule = random_below(&seed, 2) ? LINES_TEXT : 1 + random_below(&seed, 2);
    check_lines(random_text(size, spacing, line_terminator(rule)), rule);
    for (size_t round = 0; round < 4; round++)
        check_lines(regular_text(size, 1 + random_below(&seed, spacing), random_below(&seed, 9)),
                    LINES_TEXT);
}

static void random_ranks(uint8_t *ranks)
{
    const uint32_t lowest = random_below(&seed, RANK_COUNT);
    const uint32_t spread = 1 + random_below(&seed, RANK_COUNT - lowest);
    for (size_t i = 0; i < FIXED_REGISTER_COUNT; i++)
        ranks[i] = (uint8_t)(lowest + random_below(&seed, spread));
}

/* Merges the ranks if they are valid, as a decoder's caller does. */
static bool merge_encoded(uint8_t *registers, const uint8_t *ranks, size_t count, bool packed)
{
    const size_t size = packed ? count * RANK_BITS / 8 : count;
    uint8_t *source = memset(text_end - size, 0, size);
    for (size_t i = 0; !packed && i < count; i++)
        source[i] = (uint8_t)(ranks[i] + '0');
    for (size_t bit = 0; packed && bit < count * 6; bit++)
        source[bit / 8] |= (uint8_t)((ranks[bit / 6] >> bit % 6 & 1) << bit % 8);

    uint8_t highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = ranks[i] > highest ? ranks[i] : highest;
    CHECK(highest == (packed ? KERNEL(registers_highest_packed)(source, count)
                             : KERNEL(registers_highest)(source, count, '0')));
    if (highest > FIXED_RANK_MAX)
        return false;
    if (packed)
        KERNEL(registers_merge_packed)(registers, source, count);
    else
        KERNEL(registers_merge)(registers, source, count, '0');
    return true;
}

static void check_registers(bool packed)
{
    const uint32_t count =
        REGISTERS_STEP * (1 + random_below(&seed, FIXED_REGISTER_COUNT / REGISTERS_STEP));
    uint8_t *registers = registers_end - count;
    uint8_t before[FIXED_REGISTER_COUNT];
    uint8_t ranks[FIXED_REGISTER_COUNT];
    random_ranks(before);
    random_ranks(ranks);
    memcpy(registers, before, count);
    CHECK(merge_encoded(registers, ranks, count, packed));

    uint32_t expected[RANK_COUNT] = {0};
    uint32_t counts[RANK_COUNT];
    uint8_t lowest = FIXED_RANK_MAX;
    for (size_t i = 0; i < count; i++) {
        CHECK(registers[i] == (before[i] > ranks[i] ? before[i] : ranks[i]));
        expected[registers[i]]++;
        lowest = registers[i] < lowest ? registers[i] : lowest;
    }
    KERNEL(registers_count_ranks)(registers, count, counts);
    CHECK(memcmp(counts, expected, sizeof counts) == 0);
    CHECK(KERNEL(registers_lowest)(registers, count) == lowest);

    ranks[random_below(&seed, count)] =
        (uint8_t)(RANK_COUNT + random_below(&seed, (packed ? 64 : 256) - RANK_COUNT));
    CHECK(!merge_encoded(registers, ranks, count, packed));
}

static const char base64url[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

static void random_entries(uint32_t *entries, size_t count)
{
    const uint32_t step = FIXED_REGISTER_COUNT / (uint32_t)(count ? count : 1);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (i * step + random_below(&seed, step)) << 6 | (1 + random_below(&seed, 51));
}

static void check_decoding(size_t count)
{
    uint32_t expected[FIXED_REGISTER_COUNT];
    uint32_t *entries = (uint32_t *)spans_end - ENTRIES_ROOM;
    uint8_t *data = text_end - 4 * count;
    const struct text text = {data, 4 * count};
    random_entries(expected, count);
    for (size_t i = 0; i < text.size; i++)
        data[i] = (uint8_t)base64url[expected[i / 4] >> 6 * (3 - i % 4) & 63];
    CHECK(KERNEL(entries_decode)(text, entries) == count);
    CHECK(memcmp(entries, expected, count * sizeof *entries) == 0);

    for (unsigned byte = 0; count && byte < 256; byte++) {
        const size_t at = random_below(&seed, (uint32_t)text.size);
        const uint8_t before = data[at];
        /* Only A to D can start an index that has a register. */
        const bool fits = memchr(base64url, (int)byte, at % 4 ? 64 : 4);
        data[at] = (uint8_t)byte;
        CHECK(KERNEL(entries_decode)(text, entries) == (fits ? count : at / 4));
        data[at] = before;
    }
}

static void check_finding(size_t size)
{
    uint8_t *data = text_end - size;
    const struct text text = {data, size};
    for (size_t i = 0; i < size; i++)
        data[i] = (uint8_t)('\n' + 1 + random_below(&seed, 254));
    CHECK(KERNEL(entries_find_tab_or_lf)(text) == size);
    for (size_t at = size; at-- > 0;) {
        data[at] = random_below(&seed, 2) ? '\t' : '\n';
        CHECK(KERNEL(entries_find_tab_or_lf)(text) == at);
    }
}

static void check_sifting(size_t count)
{
    uint32_t given[FIXED_REGISTER_COUNT];
    uint32_t *entries = (uint32_t *)spans_end - ENTRIES_ROOM;
    const uint8_t floor = (uint8_t)(FIXED_RANK_MAX - random_below(&seed, 8));
    random_entries(given, count);
    memcpy(entries, given, count * sizeof *entries);
    const struct sifted sifted = KERNEL(entries_sift)(entries, count, floor);
    const size_t kept = sifted.kept;
    CHECK(sifted.sound == count);
    size_t matched = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_kept = matched < kept && entries[matched] == given[i];
        CHECK(is_kept || (given[i] & 63) <= floor);
        matched += is_kept;
    }
    CHECK(matched == kept);

    for (size_t at = count > 100 ? count - 100 : 0; at < count; at++) {
        const uint32_t no_rank = given[at] & ~63U;
        const uint32_t flawed[] = {no_rank, no_rank + RANK_COUNT, at ? given[at - 1] + 1 : 0};
        for (size_t i = 0; i < COUNT_OF(flawed); i++) {
            memcpy(entries, given, count * sizeof *entries);
            entries[at] = flawed[i];
            CHECK(KERNEL(entries_sift)(entries, count, floor).sound == at);
        }
    }
}

int main(void)
{
    static const char *const names[] = {"scalar", "avx2", "avx512", "neon"};
    static const uint32_t spacings[] = {1, 2, 5, 14, 40, 300, 20000};
    text_end = guard_page();
    registers_end = guard_page();
    spans_end = guard_page();
    hashes_end = guard_page();

    check_known_hashes();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct error error;
        if (!kernel_select(names[i], &error))
            continue;
        for (size_t j = 0; j < COUNT_OF(spacings); j++) {
            for (size_t size = 1; size <= 700; size++)
                check_texts(size, spacings[j]);
            for (size_t round = 0; round < 12; round++)
                check_texts(1 + random_below(&seed, LONGEST_TEXT), spacings[j]);
        }
        for (size_t round = 0; round < 100; round++)
            check_registers(round % 2);
        for (size_t count = 0; count <= FIXED_REGISTER_COUNT; count += count < 128 ? 1 : count) {
            check_decoding(count);
            check_sifting(count);
            check_finding(count);
        }
        puts(kernel_name());
    }
    return 0;
}
