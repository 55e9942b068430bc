/* Newton's method on the three sizes of an overlap at once. */
#include <config.h>

#include <assert.h>

#include "hll/overlap_model.h"

enum {
    MOST_STEPS = 12
};

/* A step of Newton's method leaves an error of about its square. */
#define LAST_STEP 1e-4

/* The log-likelihood's derivatives by the sizes, and how fast they fall. */
struct slopes {
    double rise[PART_COUNT];
    double decline[PART_COUNT][PART_COUNT]; /* symmetric; only [i][j] with i <= j is kept */
};

/* For `count` factors that are the chance of a hit by a side, or by it or the overlap. */
static void add_hit_slopes(struct slopes *slopes, uint32_t count, double at, double chance,
                           enum overlap_part side, bool with_both)
{
    if (count == 0)
        return;
    const double slope = at * (1 - chance) / chance;
    const double decline = count * slope * (at + slope);
    slopes->rise[side] += count * slope;
    slopes->decline[side][side] += decline;
    if (with_both) {
        slopes->rise[BOTH] += count * slope;
        slopes->decline[side][BOTH] += decline;
        slopes->decline[BOTH][BOTH] += decline;
    }
}

static void add_equal_slopes(struct slopes *slopes, uint32_t count, double at,
                             const double hits[PART_COUNT])
{
    if (count == 0)
        return;
    const double a = hits[ONLY_A];
    const double b = hits[ONLY_B];
    const double scale = at * (1 - hits[BOTH]) / (hits[BOTH] + (1 - hits[BOTH]) * a * b);
    const double slope[] = {scale * (1 - a) * b, scale * (1 - b) * a, scale * (1 - a * b)};
    for (enum overlap_part part = 0; part < PART_COUNT; part++) {
        slopes->rise[part] += count * slope[part];
        slopes->decline[part][part] += count * slope[part] * (at + slope[part]);
    }
    slopes->decline[ONLY_A][BOTH] += count * slope[ONLY_A] * (at + slope[BOTH]);
    slopes->decline[ONLY_B][BOTH] += count * slope[ONLY_B] * (at + slope[BOTH]);
    slopes->decline[ONLY_A][ONLY_B] +=
        count * (slope[ONLY_A] * slope[ONLY_B] - scale * at * (1 - a) * (1 - b));
}

/* Below the highest, each rank is twice as likely as the next, so its chance of a miss is the
   square of the next one's. */
static struct slopes slopes_at(const struct overlap_pairs *pairs, const struct overlap_fit *fit)
{
    struct slopes slopes = {0};
    double at = overlap_exactly(pairs, pairs->rank_end - 1);
    double hits[PART_COUNT];
    for (enum overlap_part part = 0; part < PART_COUNT; part++) {
        hits[part] = overlap_hit(fit->sizes[part], at);
        slopes.rise[part] = -pairs->exposure[part];
    }
    for (int rank = pairs->rank_end - 1; rank > 0; rank--) {
        for (enum overlap_part side = ONLY_A; side <= ONLY_B; side++) {
            const double either = hits[side] + (1 - hits[side]) * hits[BOTH];
            add_hit_slopes(&slopes, pairs->higher[side][rank], at, hits[side], side, false);
            add_hit_slopes(&slopes, pairs->lower[side][rank], at, either, side, true);
        }
        add_equal_slopes(&slopes, pairs->equal[rank], at, hits);
        at *= 2;
        for (enum overlap_part part = 0; part < PART_COUNT; part++)
            hits[part] *= 2 - hits[part];
    }
    return slopes;
}

/* Solves decline * steps = rise for the parts that are free, by elimination. Returns false unless
   the likelihood curves down in every direction. */
static bool find_steps(struct slopes *slopes, const bool is_free[PART_COUNT],
                       double steps[PART_COUNT])
{
    double inverses[PART_COUNT] = {0};
    for (int i = 0; i < PART_COUNT; i++) {
        if (!is_free[i])
            continue;
        if (!(slopes->decline[i][i] > SEARCH_TOLERANCE && slopes->decline[i][i] < INFINITY))
            return false;
        inverses[i] = 1 / slopes->decline[i][i];
        for (int j = i + 1; j < PART_COUNT; j++) {
            const double share = slopes->decline[i][j] * inverses[i];
            slopes->rise[j] -= share * slopes->rise[i];
            for (int k = j; k < PART_COUNT; k++)
                slopes->decline[j][k] -= share * slopes->decline[i][k];
        }
    }
    for (int i = PART_COUNT - 1; i >= 0; i--) {
        steps[i] = slopes->rise[i];
        for (int j = i + 1; j < PART_COUNT; j++)
            steps[i] -= slopes->decline[i][j] * steps[j];
        steps[i] *= inverses[i];
    }
    return true;
}

bool overlap_climb(const struct overlap_pairs *pairs, struct overlap_fit *fit, bool moves_both)
{
    assert(pairs->rank_end > 1 && pairs->rank_end <= rank_max(pairs->precision));
    for (int step = 0; step < MOST_STEPS; step++) {
        struct slopes slopes = slopes_at(pairs, fit);
        /* A level profile counts as rising; see profile_rises(). */
        slopes.rise[BOTH] += SEARCH_TOLERANCE * pairs->exposure[BOTH];
        bool is_free[PART_COUNT];
        for (enum overlap_part part = 0; part < PART_COUNT; part++)
            is_free[part] = fit->sizes[part] > 0 || !(slopes.rise[part] <= 0);
        is_free[BOTH] &= moves_both;
        double steps[PART_COUNT];
        if (!find_steps(&slopes, is_free, steps))
            return false;
        bool moved = false;
        for (enum overlap_part part = 0; part < PART_COUNT; part++) {
            const double size = fit->sizes[part] + steps[part];
            moved |= !(fabs(steps[part]) <= LAST_STEP * size);
            fit->sizes[part] = size > 0 ? size : 0;
        }
        if (!moved)
            return true;
    }
    return false;
}
