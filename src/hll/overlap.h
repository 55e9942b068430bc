/* What two sets share, by joint maximum likelihood (Ertl, arXiv:1702.01284). */
#ifndef PFCLI_HLL_OVERLAP_H
#define PFCLI_HLL_OVERLAP_H

#include "hash/murmur.h"

struct overlap {
    /* As estimate_sketch() has them. If `either` is ESTIMATE_SATURATED, the parts are left 0. */
    uint64_t a;
    uint64_t b;
    uint64_t either;

    /* both_low <= both <= both_high <= the smaller of a and b; the interval is of 95%. */
    uint64_t both;
    uint64_t both_low;
    uint64_t both_high;
    uint64_t only_a;
    uint64_t only_b;
    double jaccard; /* both, as a share of the three parts; 0 for two empty sets */
};

struct overlap overlap_estimate(const uint8_t a[REGISTER_COUNT], const uint8_t b[REGISTER_COUNT]);

#endif
