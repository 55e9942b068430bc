/* The text of `ascii` sketches: its lines, and sparse entries, each index << 6 | rank in four
   base64url digits. */
#ifndef PFCLI_CODEC_ENTRIES_H
#define PFCLI_CODEC_ENTRIES_H

#include "base/text.h"
#include "codec/sketch_format.h"
#include "simd/dispatch.h"

enum {
    /* Whole vectors of entries can be stored without a check. */
    ENTRIES_ROOM = FIXED_REGISTER_COUNT + 64
};

/* Returns the position of the first TAB or LF, or the size of the text, which needs no padding. */
size_t entries_find_tab_or_lf(struct text text);
KERNEL_VARIANTS(entries_find_tab_or_lf);

/* Decodes groups of four base64url digits, up to the first that is something else or has no
   register, and returns how many: at most FIXED_REGISTER_COUNT. */
size_t entries_decode(struct text text, uint32_t entries[ENTRIES_ROOM]);
KERNEL_VARIANTS(entries_decode);

struct sifted {
    size_t sound; /* entries before the first flawed one */
    size_t kept;  /* meaningless unless all are sound */
};

/* An entry is flawed if its index is not above the one before, or its rank is 0 or over
   FIXED_RANK_MAX. Moves to the front, in order, all entries that rank above `floor` and some that
   do not. */
struct sifted entries_sift(uint32_t entries[ENTRIES_ROOM], size_t count, uint8_t floor);
KERNEL_VARIANTS(entries_sift);

#endif
