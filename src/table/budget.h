/* Holds a table of groups to its memory limit. The sums depend on the sets alone, and never fall as
   these grow, so the order of the elements has no say in falling back or failing. */
#ifndef PFCLI_TABLE_BUDGET_H
#define PFCLI_TABLE_BUDGET_H

#include <stdatomic.h>

#include "hll/sketch.h"

enum {
    /* The most that a group takes beside its key and its sketch's data, with its four slots. */
    BUDGET_GROUP_OVERHEAD = 128
};

struct budget {
    size_t memory_limit;
    atomic_size_t key_memory; /* with BUDGET_GROUP_OVERHEAD for each */
    atomic_size_t sketch_memory;
    atomic_size_t peak_memory;
    atomic_size_t borrowed; /* by threads' buffers; it has no part in budget_fits() */
    bool may_fall_back;
    atomic_bool fell_back;
};

/* What is yet to be added to the sums. */
struct budget_growth {
    size_t keys;
    struct sketch_growth sketches;
};

static inline bool budget_can_fall_back(const struct budget *budget)
{
    return budget->may_fall_back && !budget->fell_back;
}

/* Moves the growth into the sums. Returns false if there is none. */
bool budget_spend(struct budget *budget, struct budget_growth *growth);

/* Whether the groups are within the limit, once their peaks have risen by `coming`. */
bool budget_fits(const struct budget *budget, size_t coming);

/* Whether every table of hashes could double, with that much lent out. */
bool budget_could_double(const struct budget *budget, size_t borrowed);
bool budget_can_lend(const struct budget *budget);

/* Says what to do about groups of that precision that do not fit. Returns false. */
bool budget_refuse(const struct budget *budget, unsigned precision, struct error *error);

#endif
