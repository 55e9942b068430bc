/* The order of the operations decides the last bit, and so sometimes the count. Keep it. */
#include <config.h>

#include "hll/estimate.h"

#include <assert.h>
#include <math.h>

/* 1 / (2 ln 2) */
#define ALPHA 0.72134752044448170368

/* With n of m registers in use the estimate is near n + n^2 / 2m, whatever their ranks. Up to this
   many, that is at most an eighth over n. */
enum {
    ESTIMATE_FEW = 64
};

/* x + the sum over k >= 1 of x^(2^k) 2^(k-1) */
static double sigma(double x)
{
    if (x == 1)
        return INFINITY;
    double sum = x;
    double weight = 1;
    for (;;) {
        x *= x;
        const double next = sum + x * weight;
        if (next == sum)
            return sum;
        sum = next;
        weight *= 2;
    }
}

/* (1 - x - the sum over k >= 1 of (1 - x^(2^-k))^2 2^-k) / 3 */
static double tau(double x)
{
    if (x == 0 || x == 1)
        return 0;
    double sum = 1 - x;
    double weight = 1;
    for (;;) {
        x = sqrt(x);
        weight /= 2;
        const double next = sum - (1 - x) * (1 - x) * weight;
        if (next == sum)
            return sum / 3;
        sum = next;
    }
}

/* The interval reaches 1.96 standard errors of 1.04 / sqrt(registers) to each side. That share is
   rounded to ten-thousandths: 159 at precision 14. */
static struct estimate with_interval(uint64_t count, uint64_t used, double registers)
{
    if (used == 0)
        return estimate_exact(0);
    enum {
        SCALE = 10000
    };
    const uint64_t share = (uint64_t)(1.96 * 1.04 * SCALE / sqrt(registers) + 0.5);
    /* Integers make rounding outward exact, and the two parts keep the product from overflowing. */
    const uint64_t margin = count / SCALE * share + (count % SCALE * share + SCALE - 1) / SCALE;
    const uint64_t low = count - margin > used ? count - margin : used;
    return (struct estimate){.count = count, .low = low, .high = count + margin};
}

struct estimate estimate_ranks(const uint32_t counts[RANK_COUNT], unsigned precision)
{
    static const struct estimate saturated = {UINT64_MAX, UINT64_MAX, UINT64_MAX, true, false};
    const double m = register_count(precision);
    double z = m * tau((m - counts[rank_max(precision)]) / m);
    int rank = rank_max(precision) - 1;
    /* The top ranks are nearly always unused, and leave z at zero. */
    while (z == 0 && rank > 0 && counts[rank] == 0)
        rank--;
    for (; rank > 0; rank--)
        z = (z + counts[rank]) * 0.5;
    z += m * sigma(counts[0] / m);
    if (z == 0)
        return saturated;
    const double estimate = round(ALPHA * m * m / z);
    const uint32_t used = register_count(precision) - counts[0];
    return estimate < 0x1p63 ? with_interval((uint64_t)estimate, used, m) : saturated;
}

static struct estimate estimate_few(uint32_t used, unsigned precision)
{
    assert(used <= ESTIMATE_FEW);
    return with_interval(used, used, register_count(precision));
}

struct estimate estimate_ranks_quickly(const uint32_t counts[RANK_COUNT], unsigned precision)
{
    const uint32_t used = register_count(precision) - counts[0];
    return used <= ESTIMATE_FEW ? estimate_few(used, precision) : estimate_ranks(counts, precision);
}

struct estimate estimate_sketch(const struct sketch *sketch)
{
    if (sketch_holds_hashes(sketch))
        return estimate_exact(sketch_hashes(sketch).count);
    const size_t used = sketch_used_if_known(sketch);
    if (used <= ESTIMATE_FEW)
        return estimate_few((uint32_t)used, sketch_precision(sketch));
    uint32_t counts[RANK_COUNT];
    sketch_count_ranks(sketch, counts);
    return estimate_ranks(counts, sketch_precision(sketch));
}
