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

/* How many of a sketch's elements, of which there are `all`, are not in `earlier`. It is exact
   where overlap_estimate() is, and quicker, since it does not narrow the interval. */
struct estimate overlap_count_new(const struct sketch *earlier, const struct sketch *sketch,
                                  struct estimate all);

#endif
