/* The lanes primitives on a plain word, for CPUs whose vectors multiply slower than their integer
   units. The hash is still free of branches on short sizes, so consecutive ones overlap. */
#ifndef PFCLI_SIMD_ONE_LANE_H
#define PFCLI_SIMD_ONE_LANE_H

#include "base/endian.h"
#include "base/span.h"
#include "simd/bits.h"

enum {
    LANE_COUNT = 1
};
typedef uint64_t lanes;
typedef bool lane_mask;

static ALWAYS_INLINE lanes lanes_times(lanes a, uint64_t factor)
{
    return a * factor;
}

static ALWAYS_INLINE lanes lanes_sizes(const struct span *spans)
{
    return spans->end - spans->start;
}

static ALWAYS_INLINE void lanes_load(const uint8_t *at, const struct span *spans, lanes words[2])
{
    words[0] = load_le64(at + spans->start);
    words[1] = load_le64(at + spans->start + 8);
}

static ALWAYS_INLINE lane_mask lanes_above(lanes a, int64_t n)
{
    return (int64_t)a > n;
}

static ALWAYS_INLINE bool lanes_any(lane_mask mask)
{
    return mask;
}

static ALWAYS_INLINE lanes lanes_select(lane_mask mask, lanes yes, lanes no)
{
    return mask ? yes : no;
}

static ALWAYS_INLINE lanes lanes_low_bits(lanes a, lanes counts)
{
    return a & mask_below((size_t)counts);
}

static ALWAYS_INLINE lane_mask lanes_without(lanes a, uint64_t bits)
{
    return (a & bits) == 0;
}

static ALWAYS_INLINE size_t lanes_keep(void *out, lanes a, lane_mask kept)
{
    memcpy(out, &a, sizeof a);
    return kept;
}

#endif
