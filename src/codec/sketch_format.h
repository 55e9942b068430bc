/* The formats that a sketch is stored in. */
#ifndef PFCLI_CODEC_SKETCH_FORMAT_H
#define PFCLI_CODEC_SKETCH_FORMAT_H

#include "hll/rank.h"

/* The `ascii` and `redis` formats hold Redis's registers, and no other number of them. */
enum {
    FIXED_PRECISION = 14,
    FIXED_REGISTER_COUNT = 1 << FIXED_PRECISION,
    FIXED_RANK_MAX = 64 - FIXED_PRECISION + 1,
    FIXED_PACKED_SIZE = FIXED_REGISTER_COUNT * RANK_BITS / 8,
};

enum sketch_format {
    FORMAT_UNSET,
    FORMAT_ASCII,
    FORMAT_REDIS,
    FORMAT_TAGGED,
};

static inline const char *sketch_format_name(enum sketch_format format)
{
    return format == FORMAT_ASCII ? "ascii" : format == FORMAT_REDIS ? "redis" : "tagged";
}

#endif
