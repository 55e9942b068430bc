/* The words that stand for a missing value, such as \N and NULL in a database's export. */
#ifndef PFCLI_RECORD_NULLS_H
#define PFCLI_RECORD_NULLS_H

#include "base/text.h"
#include "simd/bits.h"

/* All zeros is a set of no words. */
struct nulls {
    struct text list;
    uint32_t sizes[UINT8_MAX + 1]; /* by nulls_index(), a bit for each word's size, modulo 32 */
};

/* The list has commas between its words, and must last as long as the set. */
void nulls_read(struct nulls *nulls, struct text list);

/* Whether a trimmed value is one of the words. Case matters: Null is a surname. */
bool nulls_have(const struct nulls *nulls, struct text value);

/* Sets a bit for each word's size, modulo 32, at its first byte. */
void nulls_mark_initials(const struct nulls *nulls, uint32_t sizes[UINT8_MAX + 1]);

/* The first byte alone would not tell NULL from Nick. */
static ALWAYS_INLINE uint8_t nulls_index(struct text value)
{
    return (uint8_t)(value.data[0] + 2 * value.data[value.size / 2]);
}

/* A quick test that spares nearly every padded value the call of nulls_have(). */
static ALWAYS_INLINE bool nulls_may_have(const struct nulls *nulls, struct text value)
{
    return nulls->sizes[nulls_index(value)] >> value.size % 32 & 1;
}

#endif
