/* Counting the pairs of ranks that two sketches have in the same register. */
#include <config.h>

#include <stdlib.h>

#include "hll/overlap_model.h"
#include "hll/sketch_forms.h"

static void add_pairs(struct overlap_pairs *pairs, enum overlap_part side, int rank, int partner,
                      uint32_t count)
{
    const enum overlap_part other = side == ONLY_A ? ONLY_B : ONLY_A;
    if (rank == partner) {
        pairs->equal[rank] += count;
    } else {
        (rank > partner ? pairs->higher : pairs->lower)[side][rank] += count;
        (rank > partner ? pairs->lower : pairs->higher)[other][partner] += count;
    }
    const int end = 1 + (rank > partner ? rank : partner);
    pairs->rank_end = end > pairs->rank_end ? end : pairs->rank_end;
}

static void pair_all(struct overlap_pairs *pairs, const struct sketch *a, const struct sketch *b)
{
    uint32_t counts[RANK_COUNT][RANK_COUNT] = {{0}};
    uint8_t *a_ranks = sketch_new_ranks(a);
    uint8_t *b_ranks = sketch_new_ranks(b);
    for (size_t i = 0; i < sketch_register_count(a); i++)
        counts[a_ranks[i]][b_ranks[i]]++;
    free(a_ranks);
    free(b_ranks);
    for (int i = 0; i < RANK_COUNT; i++)
        for (int j = 0; j < RANK_COUNT; j++)
            if (counts[i][j])
                add_pairs(pairs, ONLY_A, i, j, counts[i][j]);
}

/* The other's registers that the list does not name all have a partner of rank 0. */
static void pair_listed(struct overlap_pairs *pairs, enum overlap_part side,
                        const struct sketch *list, const struct sketch *other)
{
    uint32_t unpaired[RANK_COUNT];
    sketch_count_ranks(other, unpaired);
    const uint32_t *entries = sketch_entries(list);
    for (size_t i = 0; i < list->entry_count; i++) {
        const uint8_t partner = sketch_rank_at(other, entry_index(entries[i]));
        add_pairs(pairs, side, entry_rank(entries[i]), partner, 1);
        unpaired[partner]--;
    }
    uint32_t left = sketch_register_count(list) - list->entry_count;
    for (int rank = 0; left > 0; left -= unpaired[rank++])
        add_pairs(pairs, side, 0, rank, unpaired[rank]);
}

void overlap_count_pairs(const struct sketch *a, const struct sketch *b, unsigned precision,
                         struct overlap_pairs *pairs)
{
    struct sketch spares[2];
    a = sketch_at_precision(a, precision, &spares[0]);
    b = sketch_at_precision(b, precision, &spares[1]);
    assert(sketch_precision(a) == precision && sketch_precision(b) == precision);
    *pairs = (struct overlap_pairs){.precision = precision};
    if (sketch_used_if_known(a) < sketch_used_if_known(b))
        pair_listed(pairs, ONLY_A, a, b);
    else if (b->form == SKETCH_LIST)
        pair_listed(pairs, ONLY_B, b, a);
    else
        pair_all(pairs, a, b);
    sketch_free(&spares[0]);
    sketch_free(&spares[1]);
}
