/* The sets fall into three parts: only A, only B, and both. If a part has a Poisson number of
   elements with mean n, it leaves a register at rank k or below with probability exp(-n above(k)),
   and failing a higher rank it reaches k with probability hit = 1 - exp(-n exactly(k)). So a pair
   of registers has the probability that nothing went higher, times for each of its ranks

       hit(A)                           if A holds it, and B is lower
       hit(A) or hit(both)              if A holds it, and B is higher
       hit(both) or hit(A) and hit(B)   if the two are equal

   and likewise for B. Each factor is linear in each hit, which makes the log-likelihood concave in
   any one size. For a given overlap the other two sizes are fitted in turn; the overlap and the
   ends of its interval are then found by bisection along that profile.

   Where most registers are unused, few elements collide. Counting the pairs then nearly gives the
   sizes, and Newton's method on all three at once finds the same overlap in two or three steps. */
#include <config.h>

#include <math.h>

#include "hll/overlap_model.h"

/* A fit of real sketches takes under ten steps. The limit bounds the work on forged ones. */
enum {
    MOST_STEPS = 100
};

/* Half the 95th percentile of chi-squared with one degree of freedom. */
#define LIKELIHOOD_DROP 1.920729

#define FIT_TOLERANCE 1e-10

/* The factors, seen from one part: each is (base + weight * hit) ^ count. */
struct factors {
    struct factor {
        double count;
        double at;
        double base;
        double weight;
    } items[3 * RANK_COUNT];
    size_t count;
};

static void add_factor(struct factors *factors, uint32_t count, double at, double base,
                       double weight)
{
    if (count && weight > 0)
        factors->items[factors->count++] = (struct factor){count, at, base, weight};
}

static void list_factors(const struct overlap_pairs *pairs, const struct overlap_fit *fit,
                         enum overlap_part part, struct factors *factors)
{
    factors->count = 0;
    for (int rank = 1; rank < pairs->rank_end; rank++) {
        if (!(pairs->higher[ONLY_A][rank] | pairs->higher[ONLY_B][rank] | pairs->equal[rank] |
              pairs->lower[ONLY_A][rank] | pairs->lower[ONLY_B][rank]))
            continue;
        const double at = overlap_exactly(pairs, rank);
        if (part == BOTH) {
            const double a = overlap_hit(fit->sizes[ONLY_A], at);
            const double b = overlap_hit(fit->sizes[ONLY_B], at);
            add_factor(factors, pairs->lower[ONLY_A][rank], at, a, 1 - a);
            add_factor(factors, pairs->lower[ONLY_B][rank], at, b, 1 - b);
            add_factor(factors, pairs->equal[rank], at, a * b, 1 - a * b);
        } else {
            const double both = overlap_hit(fit->sizes[BOTH], at);
            const double other = overlap_hit(fit->sizes[part == ONLY_A ? ONLY_B : ONLY_A], at);
            add_factor(factors, pairs->higher[part][rank], at, 0, 1);
            add_factor(factors, pairs->lower[part][rank], at, both, 1 - both);
            add_factor(factors, pairs->equal[rank], at, both, (1 - both) * other);
        }
    }
}

static double log_likelihood(const struct overlap_pairs *pairs, const struct overlap_fit *fit)
{
    struct factors factors;
    list_factors(pairs, fit, BOTH, &factors);
    double sum = 0;
    for (size_t i = 0; i < factors.count; i++) {
        const struct factor *factor = &factors.items[i];
        const double chance = overlap_hit(fit->sizes[BOTH], factor->at);
        sum += factor->count * log(factor->base + factor->weight * chance);
    }
    /* The factors of BOTH leave out the registers that the overlap has no part in. */
    for (enum overlap_part side = ONLY_A; side <= ONLY_B; side++)
        for (int rank = 1; rank < pairs->rank_end; rank++)
            if (pairs->higher[side][rank])
                sum += pairs->higher[side][rank] *
                       log(overlap_hit(fit->sizes[side], overlap_exactly(pairs, rank)));
    for (enum overlap_part part = 0; part < PART_COUNT; part++)
        sum -= fit->sizes[part] * pairs->exposure[part];
    return sum;
}

/* The derivative of the factors' logarithm by the part's size, and how fast that falls. */
struct gain {
    double value;
    double decline;
};

static struct gain gain_at(const struct factors *factors, double size)
{
    struct gain gain = {0, 0};
    for (size_t i = 0; i < factors->count; i++) {
        const struct factor *factor = &factors->items[i];
        const double chance = overlap_hit(size, factor->at);
        const double probability = factor->base + factor->weight * chance;
        if (probability == 0)
            return (struct gain){INFINITY, INFINITY};
        const double slope = factor->weight * factor->at * (1 - chance) / probability;
        gain.value += factor->count * slope;
        gain.decline += factor->count * slope * (factor->at + slope);
    }
    return gain;
}

/* The size at which the gain equals the exposure. Newton's method works on the reciprocal of the
   gain, which is nearly straight; a step that leaves the bracket gives way to bisection. */
static double best_size(const struct factors *factors, double exposure, double start)
{
    if (gain_at(factors, 0).value <= exposure)
        return 0;
    double low = 0;
    double high = INFINITY;
    double size = fmax(start, 1);
    for (int step = 0; step < MOST_STEPS; step++) {
        const struct gain gain = gain_at(factors, size);
        if (fabs(gain.value - exposure) <= FIT_TOLERANCE * exposure)
            break;
        *(gain.value > exposure ? &low : &high) = size;
        size += gain.value * (gain.value - exposure) / (exposure * gain.decline);
        if (!(size > low && size < high))
            size = isinf(high) ? 2 * low : (low + high) / 2;
    }
    return size;
}

/* The likeliest sizes if the overlap, or the part that only B has, is of the given size. */
static struct overlap_fit fit_profile(const struct overlap_pairs *pairs, enum overlap_part given,
                                      double given_size)
{
    const double both = given == BOTH ? given_size : fmax(pairs->totals[ONLY_B] - given_size, 1);
    struct overlap_fit fit = {
        {fmax(pairs->totals[ONLY_A] - both, 1), fmax(pairs->totals[ONLY_B] - both, 1), both}};
    fit.sizes[given] = given_size;
    bool moved = true;
    for (int step = 0; moved && step < MOST_STEPS; step++) {
        moved = false;
        for (enum overlap_part part = 0; part < PART_COUNT; part++) {
            if (part == given)
                continue;
            struct factors factors;
            list_factors(pairs, &fit, part, &factors);
            const double size = best_size(&factors, pairs->exposure[part], fit.sizes[part]);
            moved |= fabs(size - fit.sizes[part]) > SEARCH_TOLERANCE * (size + given_size);
            fit.sizes[part] = size;
        }
    }
    return fit;
}

struct profile {
    const struct overlap_pairs *pairs;
    enum overlap_part part;
    double best;             /* its likeliest size */
    double least_likelihood; /* within the interval */
};

typedef bool condition(const struct profile *profile, double size);

/* Where, on the way from `inside` to `outside`, the condition stops holding. */
static double bisect(condition *holds, const struct profile *profile, double inside, double outside)
{
    if (holds(profile, outside))
        return outside;
    const double tolerance = fmax(0.01, SEARCH_TOLERANCE * fmax(inside, outside));
    while (fabs(outside - inside) > tolerance) {
        const double middle = (inside + outside) / 2;
        *(holds(profile, middle) ? &inside : &outside) = middle;
    }
    return inside;
}

/* A set that hides wholly behind the other makes the profile level. That counts as rising, which
   puts the set inside the other, as their union does. */
static bool profile_rises(const struct profile *profile, double both)
{
    const struct overlap_fit fit = fit_profile(profile->pairs, BOTH, both);
    struct factors factors;
    list_factors(profile->pairs, &fit, BOTH, &factors);
    return gain_at(&factors, both).value >= profile->pairs->exposure[BOTH] * (1 - SEARCH_TOLERANCE);
}

static bool precedes_best(const struct profile *profile, double size)
{
    return size <= profile->best;
}

static bool sketches_allow(const struct profile *profile, double size)
{
    const struct overlap_fit fit = fit_profile(profile->pairs, profile->part, size);
    return log_likelihood(profile->pairs, &fit) >= profile->least_likelihood;
}

/* Whether the mean would be in the interval if the part had been counted exactly. */
static bool exact_count_allows(const struct profile *profile, double mean)
{
    const double count = profile->best;
    const double surplus = mean - count;
    return surplus - (count > 0 ? count * log1p(surplus / count) : 0) <= LIKELIHOOD_DROP;
}

/* The end of the interval on the side of `limit`. The profile bounds the Poisson mean, but the
   question is about these very sets, so the spread that even an exact count would leave is taken
   out, as variances are. Without that, small sets would get intervals many times too wide. */
static double interval_end(const struct profile *profile, double limit)
{
    const double end = bisect(sketches_allow, profile, profile->best, limit);
    if (end == limit)
        return limit;
    const double whole = end - profile->best;
    const double poisson = bisect(exact_count_allows, profile, profile->best, end) - profile->best;
    return profile->best + copysign(sqrt(fmax(whole * whole - poisson * poisson, 0)), whole);
}

/* Sums the pairs up into the exposures and the three plain estimates. */
static struct overlap sum_pairs(struct overlap_pairs *pairs)
{
    uint32_t sides[2][RANK_COUNT] = {{0}};
    uint32_t either[RANK_COUNT] = {0};
    for (int rank = 0; rank < pairs->rank_end; rank++) {
        const uint32_t equal = pairs->equal[rank];
        for (enum overlap_part side = ONLY_A; side <= ONLY_B; side++) {
            sides[side][rank] = equal + pairs->higher[side][rank] + pairs->lower[side][rank];
            pairs->exposure[side] += overlap_above(pairs, rank) * sides[side][rank];
        }
        either[rank] = equal + pairs->higher[ONLY_A][rank] + pairs->higher[ONLY_B][rank];
        pairs->exposure[BOTH] += overlap_above(pairs, rank) *
                                 (equal + pairs->lower[ONLY_A][rank] + pairs->lower[ONLY_B][rank]);
    }
    const struct overlap overlap = {.a = estimate_ranks_quickly(sides[ONLY_A], pairs->precision),
                                    .b = estimate_ranks_quickly(sides[ONLY_B], pairs->precision),
                                    .either = estimate_ranks_quickly(either, pairs->precision)};
    pairs->totals[ONLY_A] = (double)overlap.a.count;
    pairs->totals[ONLY_B] = (double)overlap.b.count;
    return overlap;
}

/* Whether none of the side's registers is above its partner. */
static bool hides(const struct overlap_pairs *pairs, enum overlap_part side)
{
    uint32_t higher = 0;
    for (int rank = 1; rank < pairs->rank_end; rank++)
        higher += pairs->higher[side][rank];
    return higher == 0;
}

static uint64_t size_alone(const struct overlap_pairs *pairs, const struct overlap_fit *fit,
                           enum overlap_part side, uint64_t total, uint64_t both)
{
    if (hides(pairs, side))
        return 0;
    return both ? overlap_at_most(round(fit->sizes[side]), total) : total;
}

/* A set that is small enough to stay one at this precision has a size that is known. */
static void keep_exact(struct estimate *size, const struct sketch *sketch, unsigned precision)
{
    if (sketch_holds_hashes(sketch) && sketch_hashes(sketch).count <= hash_limit(precision))
        *size = estimate_sketch(sketch);
}

/* Does what fit_best() does if most registers are unused. Returns false if it cannot. */
static bool fit_sparse(const struct overlap_pairs *pairs, double most_shared,
                       struct overlap_fit *fit)
{
    if (pairs->equal[0] < register_count(pairs->precision) / 2 || pairs->rank_end == 1 ||
        pairs->rank_end > rank_max(pairs->precision))
        return false;
    *fit = (struct overlap_fit){0};
    for (int rank = 1; rank < pairs->rank_end; rank++) {
        for (enum overlap_part side = ONLY_A; side <= ONLY_B; side++)
            fit->sizes[side] += pairs->higher[side][rank] + pairs->lower[side][rank];
        fit->sizes[BOTH] += pairs->equal[rank];
    }
    if (!overlap_climb(pairs, fit, true))
        return false;
    /* The overlap is moved to where bisection would end, so that both methods round it alike. */
    const struct profile profile = {.best = fit->sizes[BOTH]};
    if (profile.best == 0)
        return true;
    fit->sizes[BOTH] = bisect(precedes_best, &profile, 0, most_shared);
    return overlap_climb(pairs, fit, false);
}

static struct overlap_fit fit_best(const struct overlap_pairs *pairs, double most_shared)
{
    struct overlap_fit fit;
    if (fit_sparse(pairs, most_shared, &fit))
        return fit;
    const struct profile profile = {pairs, .part = BOTH};
    return fit_profile(pairs, BOTH, bisect(profile_rises, &profile, 0, most_shared));
}

static struct profile profile_of(const struct overlap_pairs *pairs, const struct overlap_fit *best,
                                 enum overlap_part part)
{
    return (struct profile){pairs, part, best->sizes[part],
                            log_likelihood(pairs, best) - LIKELIHOOD_DROP};
}

struct overlap overlap_fit(const struct sketch *a, const struct sketch *b, unsigned precision,
                           bool wants_interval)
{
    struct overlap_pairs pairs;
    overlap_count_pairs(a, b, precision, &pairs);
    struct overlap overlap = sum_pairs(&pairs);
    if (overlap.either.is_saturated)
        return overlap;
    keep_exact(&overlap.a, a, precision);
    keep_exact(&overlap.b, b, precision);

    const uint64_t smaller = overlap.a.count < overlap.b.count ? overlap.a.count : overlap.b.count;
    const struct overlap_fit fit = fit_best(&pairs, (double)smaller);

    /* The two estimators differ a little. Where a part is a whole set, it gets that set's size. */
    const bool nested = hides(&pairs, ONLY_A) || hides(&pairs, ONLY_B);
    overlap.both.count = nested ? smaller : overlap_at_most(round(fit.sizes[BOTH]), smaller);
    overlap.only_a = size_alone(&pairs, &fit, ONLY_A, overlap.a.count, overlap.both.count);
    overlap.only_b = size_alone(&pairs, &fit, ONLY_B, overlap.b.count, overlap.both.count);
    if (!wants_interval)
        return overlap;

    const struct profile profile = profile_of(&pairs, &fit, BOTH);
    overlap.both.low = overlap_at_most(floor(interval_end(&profile, 0)), overlap.both.count);
    /* The mean's end may lie past the smaller set, and still be narrowed to well within it. */
    const double out_of_reach = 2 * (double)smaller + 10;
    overlap.both.high =
        nested ? smaller : overlap_at_most(ceil(interval_end(&profile, out_of_reach)), smaller);
    return overlap;
}

static void narrow(struct estimate *size, struct profile profile)
{
    const double out_of_reach = 2 * (double)size->high + 10;
    size->low = overlap_at_most(floor(interval_end(&profile, 0)), size->count);
    size->high = overlap_at_most(
        fmax(ceil(interval_end(&profile, out_of_reach)), (double)size->count), size->high);
}

void overlap_fit_narrow(const struct sketch *a, const struct sketch *b, unsigned precision,
                        struct overlap_split *split)
{
    struct overlap_pairs pairs;
    overlap_count_pairs(a, b, precision, &pairs);
    sum_pairs(&pairs);
    const struct overlap_fit fit =
        fit_best(&pairs, fmin(pairs.totals[ONLY_A], pairs.totals[ONLY_B]));
    narrow(&split->new, profile_of(&pairs, &fit, ONLY_B));
    narrow(&split->returning, profile_of(&pairs, &fit, BOTH));
}
