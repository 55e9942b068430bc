/* What the files that work on a sketch's forms share. */
#ifndef PFCLI_HLL_SKETCH_FORMS_H
#define PFCLI_HLL_SKETCH_FORMS_H

#include "hll/registers.h"
#include "hll/sketch.h"

/* Returns what sketch_copy_ranks() writes. The caller frees the array. */
uint8_t *sketch_new_ranks(const struct sketch *sketch);

/* Returns the registers, which the sketch has from now on. */
uint8_t *sketch_switch_to_registers(struct sketch *sketch);

/* Replaces what the sketch holds by the array, which it then owns. */
void sketch_take_registers(struct sketch *sketch, uint8_t *registers);

/* The sketch must not hold hashes. */
uint8_t sketch_rank_at(const struct sketch *sketch, unsigned index);

void sketch_raise_listed(struct sketch *sketch, uint32_t entry);

/* Adds to a list until it becomes registers, and returns how many it has dealt with. */
size_t sketch_add_to_list(struct sketch *sketch, const uint64_t *hashes, size_t count);

/* Writes the list that results from raising `list` by the entries, and returns its length. They
   are of PRECISION_MIN, and may repeat and come in any order. */
size_t sketch_unite_list(uint32_t *restrict united, const uint32_t *list, size_t list_count,
                         const uint32_t *entries, size_t count);
KERNEL_VARIANTS(sketch_unite_list);

/* The indexes of the entries must rise. */
void sketch_raise_all(struct sketch *sketch, const uint32_t *entries, size_t count);

static inline bool sketch_has_registers(const struct sketch *sketch)
{
    return sketch->form == SKETCH_REGISTERS;
}

static inline uint8_t *sketch_registers(const struct sketch *sketch)
{
    assert(sketch_has_registers(sketch));
    return sketch->data;
}

static inline void sketch_store_hashes(struct sketch *sketch, struct hash_set set)
{
    assert(sketch_holds_hashes(sketch));
    sketch->data = set.slots;
    sketch->hash_count = set.count;
    sketch->slot_bits = set.slot_bits;
    sketch->has_zero = set.has_zero;
}

static inline void sketch_raise(struct sketch *sketch, unsigned index, uint8_t rank)
{
    if (!sketch_has_registers(sketch))
        sketch_raise_listed(sketch, entry_make(index, rank));
    else if (sketch_registers(sketch)[index] < rank)
        sketch_registers(sketch)[index] = rank;
}

#endif
