/* Uniting entries without sorting or searching, and with no branch that depends on them. A bit is
   set for each register in use, and an entry's place is then the number of bits below its own. */
#include <config.h>

#include "hll/sketch_forms.h"

#include "simd/primitives_template.h"

enum {
    WORD_BITS = 64,
    WORD_COUNT = (1 << PRECISION_MIN) / WORD_BITS,
};

struct usage {
    uint64_t words[WORD_COUNT];
    uint32_t used_before[WORD_COUNT];
};

static ALWAYS_INLINE void mark_used(struct usage *usage, const uint32_t *entries, size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const unsigned index = entry_index(entries[i]);
        usage->words[index / WORD_BITS] |= UINT64_C(1) << index % WORD_BITS;
    }
}

static ALWAYS_INLINE size_t place_of(const struct usage *usage, uint32_t entry)
{
    const unsigned index = entry_index(entry);
    return usage->used_before[index / WORD_BITS] +
           mask_count(usage->words[index / WORD_BITS] & mask_below(index % WORD_BITS));
}

size_t KERNEL(sketch_unite_list)(uint32_t *restrict united, const uint32_t *list, size_t list_count,
                                 const uint32_t *entries, size_t count)
{
    struct usage usage;
    memset(usage.words, 0, sizeof usage.words);
    mark_used(&usage, entries, count);
    mark_used(&usage, list, list_count);
    uint32_t length = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < WORD_COUNT; i++) {
        usage.used_before[i] = length;
        length += mask_count(usage.words[i]);
    }

    memset(united, 0, length * sizeof *united);
#pragma GCC unroll 4
    for (size_t i = 0; i < list_count; i++)
        united[place_of(&usage, list[i])] = list[i];
    for (size_t i = 0; i < count; i++) {
        uint32_t *held = &united[place_of(&usage, entries[i])];
        *held = *held > entries[i] ? *held : entries[i];
    }
    return length;
}
