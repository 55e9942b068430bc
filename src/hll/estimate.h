/* Ertl's estimator (arXiv:1702.01284), rounded as Redis rounds it. */
#ifndef PFCLI_HLL_ESTIMATE_H
#define PFCLI_HLL_ESTIMATE_H

#include "hll/sketch.h"

/* Stands for an estimate that does not fit in 63 bits. */
#define ESTIMATE_SATURATED UINT64_MAX

uint64_t estimate_ranks(const uint32_t counts[RANK_COUNT]);
uint64_t estimate_sketch(const struct sketch *sketch);

#endif
