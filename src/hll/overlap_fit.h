/* The overlap under which two sketches' registers are most likely. */
#ifndef PFCLI_HLL_OVERLAP_FIT_H
#define PFCLI_HLL_OVERLAP_FIT_H

#include "hll/overlap.h"

static inline uint64_t at_most(double whole_number, uint64_t limit)
{
    return whole_number < (double)limit ? (uint64_t)whole_number : limit;
}

/* Folds both to the precision. Fills in all but the Jaccard index and an unwanted interval. */
struct overlap overlap_fit(const struct sketch *a, const struct sketch *b, unsigned precision,
                           bool wants_interval);

/* Narrows the intervals of b's two parts, which stay around their counts. The union must not be
   saturated. */
void overlap_fit_narrow(const struct sketch *a, const struct sketch *b, unsigned precision,
                        struct overlap_split *split);

#endif
