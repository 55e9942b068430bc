/* Overlaps are counted where both sets are known, and otherwise fitted. */
#include <config.h>

#include "hll/overlap.h"

#include <math.h>

#include "hll/overlap_model.h"

static bool is_known(const struct sketch *sketch)
{
    return sketch_holds_hashes(sketch) || sketch_is_empty(sketch);
}

static struct overlap count_parts(struct hash_set a, struct hash_set b)
{
    const uint64_t both = hash_set_count_shared(&a, &b, &(struct hash_set){0});
    return (struct overlap){.a = estimate_exact(a.count),
                            .b = estimate_exact(b.count),
                            .either = estimate_exact(a.count - both + b.count),
                            .both = estimate_exact(both),
                            .only_a = a.count - both,
                            .only_b = b.count - both};
}

static struct overlap find_parts(const struct sketch *a, const struct sketch *b,
                                 bool wants_interval)
{
    if (is_known(a) && is_known(b))
        return count_parts(sketch_hashes_if_held(a), sketch_hashes_if_held(b));
    return overlap_fit(a, b, sketch_describe_union(a, b).precision, wants_interval);
}

struct overlap_split overlap_split(const struct sketch *earlier, const struct sketch *sketch,
                                   struct estimate all, bool wants_intervals)
{
    if (all.count == 0 || sketch_is_empty(earlier))
        return (struct overlap_split){all, estimate_exact(0)};
    const struct overlap parts = find_parts(earlier, sketch, false);
    if (parts.either.is_saturated)
        return (struct overlap_split){parts.either, parts.either};
    if (parts.both.is_exact)
        return (struct overlap_split){estimate_exact(parts.only_b), parts.both};
    /* The two parts need not add up to the plain estimate. Scaling both keeps the smaller one from
       taking all of the difference. */
    const double whole = (double)parts.only_b + (double)parts.both.count;
    const double share = parts.only_b ? (double)parts.only_b / whole : 0;
    const uint64_t new = overlap_at_most(round(share * (double)all.count), all.count);
    struct overlap_split split = {{.count = new, .high = all.high},
                                  {.count = all.count - new, .high = all.high}};
    if (wants_intervals)
        overlap_fit_narrow(earlier, sketch, sketch_describe_union(earlier, sketch).precision,
                           &split);
    return split;
}

struct overlap overlap_estimate(const struct sketch *a, const struct sketch *b)
{
    struct overlap overlap = find_parts(a, b, true);
    if (overlap.both.count)
        overlap.jaccard =
            (double)overlap.both.count /
            ((double)overlap.both.count + (double)overlap.only_a + (double)overlap.only_b);
    return overlap;
}
