/* A sketch that a decoder has validated, read where it lies. The decoder never touches the sketch
   that is to gain it, so a flaw that comes to light late has nothing to undo. */
#ifndef PFCLI_HLL_DECODED_VIEW_H
#define PFCLI_HLL_DECODED_VIEW_H

#include <stddef.h>
#include <stdint.h>

#include "hll/description.h"

enum view_form {
    VIEW_ENTRIES, /* registers in use, by rising index */
    VIEW_BYTES,   /* `zero` plus the rank, for each register */
    VIEW_PACKED,  /* RANK_BITS for each register, from each byte's low bit upward */
    VIEW_HASHES,  /* every hash, rising; at most hash_limit() of the precision */
};

/* No rank is over rank_max() of the precision. */
struct sketch_view {
    struct sketch_description description;
    bool is_empty; /* the sketch has no elements */
    enum view_form form;

    /* At PRECISION_MIN, those that rank at or below sketch_floor() of the gaining sketch may be
       left out. */
    const uint32_t *entries;
    size_t entry_count;

    const uint8_t *ranks;
    uint8_t zero;

    const uint64_t *hashes;
    size_t hash_count;
};

#endif
