/* Ertl's estimator (arXiv:1702.01284), rounded as Redis rounds it. */
#ifndef PFCLI_HLL_ESTIMATE_H
#define PFCLI_HLL_ESTIMATE_H

#include "hll/sketch.h"

struct estimate {
    uint64_t count;

    /* The true count lies from low to high 95 times in 100. Each register in use stands for
       an element, so low is never under their number. */
    uint64_t low;
    uint64_t high;

    /* The count does not fit in 63 bits. All three numbers are then UINT64_MAX. */
    bool is_saturated;

    /* The count is known, and low and high equal it. */
    bool is_exact;
};

/* A count that is known, and so has no interval. */
static inline struct estimate estimate_exact(uint64_t count)
{
    return (struct estimate){count, count, count, false, true};
}

struct estimate estimate_sketch(const struct sketch *sketch);

/* Takes the number of registers at each rank. */
struct estimate estimate_ranks(const uint32_t counts[RANK_COUNT], unsigned precision);

/* The same, in less time if few registers are in use. */
struct estimate estimate_ranks_quickly(const uint32_t counts[RANK_COUNT], unsigned precision);

#endif
