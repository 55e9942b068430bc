/* What a sketch is, apart from what it holds. */
#ifndef PFCLI_HLL_DESCRIPTION_H
#define PFCLI_HLL_DESCRIPTION_H

#include "hll/tag.h"

struct sketch_description {
    unsigned precision;    /* from PRECISION_MIN to PRECISION_EXACT */
    const struct tag *tag; /* NULL is unknown, and agrees with any */
};

static inline bool description_equal(struct sketch_description a, struct sketch_description b)
{
    return a.precision == b.precision && a.tag == b.tag;
}

#endif
