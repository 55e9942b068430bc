/* The text of `ascii` sketches: its lines, and sparse entries, each index << 6 | rank in four
 * base64url digits. */
#ifndef PFCLI_CODEC_ENTRIES_H
#define PFCLI_CODEC_ENTRIES_H

#include "hash/murmur.h"
#include "simd/dispatch.h"

enum {
    /* Whole vectors of entries can be stored without a check. */
    ENTRIES_ROOM = REGISTER_COUNT + 64
};

/* Returns the position of the first, or the size of the text, which needs no padding. */
size_t find_tab_or_lf(struct text text);
KERNEL_VARIANTS(find_tab_or_lf);

/* Decodes groups of four base64url digits, up to the first that is something else or has no
   register, and returns how many: at most REGISTER_COUNT. */
size_t decode_entries(struct text text, uint32_t entries[ENTRIES_ROOM]);
KERNEL_VARIANTS(decode_entries);

/* False means indexes that do not rise, or a rank of 0 or over RANK_MAX. Otherwise keeps, in
   order, all entries that rank above `floor` and some that do not, and updates the count. */
bool sift_entries(uint32_t entries[ENTRIES_ROOM], size_t *count, uint8_t floor);
KERNEL_VARIANTS(sift_entries);

#endif
