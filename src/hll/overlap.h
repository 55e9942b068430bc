/* What two sets share, by joint maximum likelihood (Ertl, arXiv:1702.01284). */
#ifndef PFCLI_HLL_OVERLAP_H
#define PFCLI_HLL_OVERLAP_H

#include "hll/estimate.h"

struct overlap {
    /* As estimate_sketch() has them. If `either` is saturated, the parts are left 0. */
    struct estimate a;
    struct estimate b;
    struct estimate either;

    struct estimate both; /* its interval ends at or below the smaller of a and b */
    uint64_t only_a;
    uint64_t only_b;
    double jaccard; /* both, as a share of the three parts; 0 for two empty sets */
};

/* All of it is exact if each sketch holds hashes or is empty. Otherwise both are taken at the
   precision of their union. */
struct overlap overlap_estimate(const struct sketch *a, const struct sketch *b);

/* The elements of a sketch that an earlier one lacks, and those that it has. */
struct overlap_split {
    struct estimate new; /* saturated if the union is */
    struct estimate returning;
};

/* The counts add up to `all`, the sketch's estimate, and are exact where overlap_estimate() is.
   Narrowing the intervals takes most of the time; without that they reach from none to all. */
struct overlap_split overlap_split(const struct sketch *earlier, const struct sketch *sketch,
                                   struct estimate all, bool wants_intervals);

#endif
