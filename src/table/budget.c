#include <config.h>

#include "table/budget.h"

enum {
    /* Groups that may fall back do so when their sketches pass this, whatever the limit. */
    FINE_MEMORY_MAX = 256 * 1024 * 1024,

    /* The process may take 16 MiB more than the limit. That covers this much by which the peaks
       pass the sketches' memory, and this much that is borrowed. */
    FREE_PEAK = 4 * 1024 * 1024,
    FREE_LOAN = 512 * 1024,
};

/* What the groups will take once their peaks have risen by `coming`. */
static uint64_t memory_of(const struct budget *budget, size_t coming)
{
    const uint64_t sketches = budget->sketch_memory;
    const uint64_t peak = (uint64_t)budget->peak_memory + coming;
    return budget->key_memory + (peak > sketches + FREE_PEAK ? peak - FREE_PEAK : sketches);
}

/* A table that doubles takes three times its size for a moment. */
bool budget_could_double(const struct budget *budget, size_t borrowed)
{
    return memory_of(budget, 0) + borrowed <= budget->memory_limit / 3;
}

/* While falling back is an option, room is left to sort the keys and to make rows of them. */
bool budget_fits(const struct budget *budget, size_t coming)
{
    if (!budget_can_fall_back(budget))
        return memory_of(budget, coming) <= budget->memory_limit;
    return budget->sketch_memory <= FINE_MEMORY_MAX &&
           memory_of(budget, coming) + budget->key_memory <= budget->memory_limit;
}

bool budget_can_lend(const struct budget *budget)
{
    const size_t borrowed = budget->borrowed;
    return borrowed <= FREE_LOAN || budget_could_double(budget, borrowed);
}

bool budget_spend(struct budget *budget, struct budget_growth *growth)
{
    const struct budget_growth spent = *growth;
    *growth = (struct budget_growth){0};
    if (spent.keys)
        budget->key_memory += spent.keys;
    if (spent.sketches.memory)
        budget->sketch_memory += spent.sketches.memory;
    if (spent.sketches.peak)
        budget->peak_memory += spent.sketches.peak;
    return spent.keys || spent.sketches.memory || spent.sketches.peak;
}

bool budget_refuse(const struct budget *budget, unsigned precision, struct error *error)
{
    if (precision == PRECISION_EXACT)
        return error_set(error,
                         "an exact count needs more than %zu bytes; raise --max-memory, or leave "
                         "out --exact",
                         budget->memory_limit);
    if (precision > PRECISION_MIN)
        return error_set(error,
                         "precision %u needs more than %zu bytes here; lower --precision, or raise "
                         "--max-memory",
                         precision, budget->memory_limit);
    return error_set(error,
                     "too many groups: they need more than %zu bytes; group by a field with fewer "
                     "values, or raise --max-memory",
                     budget->memory_limit);
}
