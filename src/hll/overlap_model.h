/* What the files that fit an overlap share. overlap_fit.c derives the model. */
#ifndef PFCLI_HLL_OVERLAP_MODEL_H
#define PFCLI_HLL_OVERLAP_MODEL_H

#include <math.h>

#include "hll/overlap.h"

#define SEARCH_TOLERANCE 1e-7

enum overlap_part {
    ONLY_A,
    ONLY_B,
    BOTH,
    PART_COUNT
};

/* All that the likelihood needs from the registers. */
struct overlap_pairs {
    unsigned precision;
    int rank_end;                   /* no register has this rank, or a higher one */
    uint32_t higher[2][RANK_COUNT]; /* by side and rank: registers above their partner */
    uint32_t lower[2][RANK_COUNT];
    uint32_t equal[RANK_COUNT];
    double exposure[PART_COUNT]; /* log-likelihood lost, per element, by nothing going higher */
    double totals[2];            /* the plain estimates, as starting points */
};

struct overlap_fit {
    double sizes[PART_COUNT];
};

/* The chance that an element gives a given register a rank above this one. */
static inline double overlap_above(const struct overlap_pairs *pairs, int rank)
{
    if (rank >= rank_max(pairs->precision))
        return 0;
    return 0x1p-64 * (double)(INT64_C(1) << (64 - (int)pairs->precision - rank));
}

/* The chance that it gives just this rank. */
static inline double overlap_exactly(const struct overlap_pairs *pairs, int rank)
{
    return overlap_above(pairs, rank - 1) - overlap_above(pairs, rank);
}

/* The chance that some element of a part of that size does what each does with the chance `at`. */
static inline double overlap_hit(double size, double at)
{
    return -expm1(-size * at);
}

static inline uint64_t overlap_at_most(double whole_number, uint64_t limit)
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

/* Folds both to the precision, and leaves the exposures and totals 0. If either lists its
   registers, only those are looked up in the other. */
void overlap_count_pairs(const struct sketch *a, const struct sketch *b, unsigned precision,
                         struct overlap_pairs *pairs);

/* Moves a fit that is nearly the likeliest to the top. Returns false if it does not get there.
   Some register must be in use, and none at the highest rank. */
bool overlap_climb(const struct overlap_pairs *pairs, struct overlap_fit *fit, bool moves_both);

#endif
