/* What the files that fit an overlap share. overlap_fit.c derives the model. */
#ifndef PFCLI_HLL_OVERLAP_MODEL_H
#define PFCLI_HLL_OVERLAP_MODEL_H

#include <math.h>

#include "hll/sketch.h"

#define SEARCH_TOLERANCE 1e-7

enum part {
    ONLY_A,
    ONLY_B,
    BOTH,
    PART_COUNT
};

/* All that the likelihood needs from the registers. */
struct pairs {
    unsigned precision;
    int rank_end;                   /* no register has this rank, or a higher one */
    uint32_t higher[2][RANK_COUNT]; /* by side and rank: registers above their partner */
    uint32_t lower[2][RANK_COUNT];
    uint32_t equal[RANK_COUNT];
    double exposure[PART_COUNT]; /* log-likelihood lost, per element, by nothing going higher */
    double totals[2];            /* the plain estimates, as starting points */
};

struct fit {
    double sizes[PART_COUNT];
};

/* The chance that an element gives a given register a rank above this one. */
static inline double above(const struct pairs *pairs, int rank)
{
    if (rank >= rank_max(pairs->precision))
        return 0;
    return 0x1p-64 * (double)(INT64_C(1) << (64 - (int)pairs->precision - rank));
}

static inline double exactly(const struct pairs *pairs, int rank)
{
    return above(pairs, rank - 1) - above(pairs, rank);
}

static inline double hit(double size, double at)
{
    return -expm1(-size * at);
}

/* Folds both to the precision, and leaves the exposures and totals 0. If either lists its
   registers, only those are looked up in the other. */
void overlap_count_pairs(const struct sketch *a, const struct sketch *b, unsigned precision,
                         struct pairs *pairs);

/* Moves a fit that is nearly the likeliest to the top. Returns false if it does not get there.
   Some register must be in use, and none at the highest rank. */
bool overlap_climb(const struct pairs *pairs, struct fit *fit, bool moves_both);

#endif
