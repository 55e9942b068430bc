/* A HyperLogLog sketch in memory. It costs what it holds: a short list at first, then a byte for
   each register. Which form it has says nothing of how it is stored. */
#ifndef PFCLI_HLL_SKETCH_H
#define PFCLI_HLL_SKETCH_H

#include "base/error.h"
#include "hash/murmur.h"

/* All zero is an empty sketch. */
struct sketch {
    uint8_t *registers; /* REGISTER_COUNT ranks, or NULL while the list serves */
    uint32_t *entries;  /* the non-zero registers, rising */
    uint16_t entry_count;
    uint16_t entry_capacity;
    uint8_t floor;     /* no register is lower */
    uint8_t floor_age; /* in calls of sketch_floor() */
};

/* An entry is a register's index and rank in one number, which sorts by index. */

static inline uint32_t entry_make(unsigned index, uint8_t rank)
{
    return (uint32_t)index << 6 | rank;
}

static inline unsigned entry_index(uint32_t entry)
{
    return entry >> 6;
}

static inline uint8_t entry_rank(uint32_t entry)
{
    return entry & 63;
}

static inline uint32_t register_count(unsigned precision)
{
    return UINT32_C(1) << precision;
}

static inline uint8_t rank_max(unsigned precision)
{
    return (uint8_t)(64 - precision + 1);
}

static inline unsigned sketch_precision(const struct sketch *sketch)
{
    (void)sketch;
    return INDEX_BITS;
}

static inline uint32_t sketch_register_count(const struct sketch *sketch)
{
    return register_count(sketch_precision(sketch));
}

bool sketch_is_empty(const struct sketch *sketch);

/* Leaves an empty sketch. */
void sketch_free(struct sketch *sketch);

/* Switches to a byte for each register, and returns them. */
uint8_t *sketch_registers(struct sketch *sketch);

void sketch_raise_listed(struct sketch *sketch, uint32_t entry);

/* Raises a register to at least `rank`, which is from 1 to RANK_MAX. */
static inline void sketch_raise(struct sketch *sketch, unsigned index, uint8_t rank)
{
    if (!sketch->registers)
        sketch_raise_listed(sketch, entry_make(index, rank));
    else if (sketch->registers[index] < rank)
        sketch->registers[index] = rank;
}

static inline void sketch_add_hash(struct sketch *sketch, uint64_t hash)
{
    sketch_raise(sketch, hash_index(hash), hash_rank(hash));
}

/* Raises the register of each entry. Their indexes must rise. */
void sketch_raise_all(struct sketch *sketch, const uint32_t *entries, size_t count);

/* A rank that every register has reached. It lags, so that it costs next to nothing. */
uint8_t sketch_floor(struct sketch *sketch);

/* A refusal leaves the sketch as it was. */
bool sketch_merge(struct sketch *sketch, const struct sketch *source, struct error *error);
void sketch_unite(struct sketch *sketch, const struct sketch *source);

/* The number of registers at each rank, rank 0 too. */
void sketch_count_ranks(const struct sketch *sketch, uint32_t counts[RANK_COUNT]);

/* The number of registers that are not zero. */
size_t sketch_used(const struct sketch *sketch);

void sketch_copy_ranks(const struct sketch *sketch, uint8_t ranks[REGISTER_COUNT]);

/* The registers in use, as rising entries. The caller frees the array. */
uint32_t *sketch_list(const struct sketch *sketch, size_t *count);

/* The bytes that it has allocated. */
size_t sketch_memory(const struct sketch *sketch);

#endif
