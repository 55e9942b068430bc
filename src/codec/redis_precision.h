/* The `ascii` and `redis` formats hold Redis's registers, and no other number of them. */
#ifndef PFCLI_CODEC_REDIS_PRECISION_H
#define PFCLI_CODEC_REDIS_PRECISION_H

#include "hll/rank.h"

enum {
    FIXED_PRECISION = 14,
    FIXED_REGISTER_COUNT = 1 << FIXED_PRECISION,
    FIXED_RANK_MAX = 64 - FIXED_PRECISION + 1,
    FIXED_PACKED_SIZE = FIXED_REGISTER_COUNT * RANK_BITS / 8,
};

#endif
