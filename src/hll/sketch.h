/* A HyperLogLog sketch in memory. It costs what it holds: a short list at first, then a byte for
   each register. Which form it has says nothing of how it is stored. */
#ifndef PFCLI_HLL_SKETCH_H
#define PFCLI_HLL_SKETCH_H

#include "base/memory.h"
#include "base/text.h"
#include "hll/decoded_view.h"
#include "hll/rank.h"

enum sketch_form {
    SKETCH_LIST,      /* the data are the entries of the registers in use, rising */
    SKETCH_REGISTERS, /* the data are a byte for each register: its rank */
};

/* All zero is an empty sketch of PRECISION_MIN and unknown origin. The members belong to sketch.c
   and to the inline functions here. */
struct sketch {
    union {
        void *data;
        uint32_t own_entries[2]; /* of a list that has no capacity elsewhere */
    };
    const struct origin *origin;
    uint16_t entry_count;
    uint16_t entry_capacity;
    uint8_t form;
    uint8_t extra_precision; /* over PRECISION_MIN */
    uint8_t floor;           /* no register is lower */
    uint8_t floor_age;       /* in calls of sketch_floor() */
};

_Static_assert(sizeof(struct sketch) <= 24, "each of millions of keys has a sketch");

struct sketch sketch_empty(struct sketch_description description);

/* Leaves the sketch all zero. */
void sketch_free(struct sketch *sketch);

static inline unsigned sketch_precision(const struct sketch *sketch)
{
    return PRECISION_MIN + (unsigned)sketch->extra_precision;
}

static inline struct sketch_description sketch_description(const struct sketch *sketch)
{
    return (struct sketch_description){sketch_precision(sketch), sketch->origin};
}

static inline uint32_t sketch_register_count(const struct sketch *sketch)
{
    return register_count(sketch_precision(sketch));
}

/* The bytes that the sketch has allocated. */
size_t sketch_memory(const struct sketch *sketch);

/* Adding elements */

/* For a sketch that will be given many. */
void sketch_add_hashes(struct sketch *sketch, const uint64_t *hashes, size_t count);

/* The hashes of neighbouring elements that go to one sketch. */
struct sketch_run {
    struct sketch *sketch;
    const uint64_t *hashes;
    size_t count;
};

/* For sketches that may stay small. Returns how many more bytes they have allocated. */
size_t sketch_add_runs(const struct sketch_run *runs, size_t count);

enum {
    SKETCH_NEARBY = 32
};

/* Hashes spread indexes evenly, so a register's place in a list of at least SKETCH_NEARBY entries
   is most likely among that many from the one returned. */
static inline size_t sketch_likely_entries(const struct sketch *sketch, unsigned index)
{
    const size_t middle =
        (size_t)((uint64_t)index * sketch->entry_count >> sketch_precision(sketch));
    const size_t first = middle - min_size(middle, SKETCH_NEARBY / 2);
    return min_size(first, sketch->entry_count - (size_t)SKETCH_NEARBY);
}

/* Starts to fetch what adding the hash will read. gcc drops a call to a function that only
   prefetches, so this must be inlined. */
static inline __attribute__((always_inline)) void sketch_prefetch(const struct sketch *sketch,
                                                                  uint64_t hash)
{
    if (sketch->form == SKETCH_REGISTERS) {
        __builtin_prefetch((const uint8_t *)sketch->data +
                           hash_index(hash, sketch_precision(sketch)));
        return;
    }
    if (!sketch->entry_capacity)
        return;
    const uint32_t *entries = sketch->data;
    if (sketch->entry_count >= SKETCH_NEARBY)
        entries += sketch_likely_entries(sketch, hash_index(hash, sketch_precision(sketch)));
    __builtin_prefetch(entries);
    __builtin_prefetch(entries + min_size(sketch->entry_count, SKETCH_NEARBY) / 2);
    __builtin_prefetch(entries + min_size(sketch->entry_count, SKETCH_NEARBY));
}

/* A rank that every register has reached. It lags, so that it costs next to nothing. */
uint8_t sketch_floor(struct sketch *sketch);

/* A hash with any of these bits set cannot change the sketch, and need not be added. */
uint64_t sketch_needed_zeros(struct sketch *sketch);

/* Merging. An empty sketch agrees with any other, and takes the description of what it gains. A
   refusal changes nothing. */

bool sketch_describe_union(const struct sketch *a, const struct sketch *b,
                           struct sketch_description *united, struct error *error);
bool sketch_merge(struct sketch *sketch, const struct sketch *source, struct error *error);
bool sketch_merge_view(struct sketch *sketch, const struct sketch_view *source,
                       struct error *error);

/* A small source can be merged so that it becomes a patch, of the same size, which takes its ranks
   out again. Patches are applied in reverse order, and serve no other function but sketch_memory()
   and sketch_free(). */
bool sketch_can_become_patch(const struct sketch *source);
bool sketch_merge_to_patch(struct sketch *sketch, struct sketch *source, struct error *error);
void sketch_apply_patch(struct sketch *sketch, const struct sketch *patch);

/* Reading */

bool sketch_is_empty(const struct sketch *sketch);

/* The number of registers that are not zero. */
size_t sketch_used(const struct sketch *sketch);

/* The same if it is known without reading any register, and otherwise SIZE_MAX. */
static inline size_t sketch_used_if_known(const struct sketch *sketch)
{
    return sketch->form == SKETCH_LIST ? sketch->entry_count : SIZE_MAX;
}

/* The number of registers at each rank, rank 0 too. */
void sketch_count_ranks(const struct sketch *sketch, uint32_t counts[RANK_COUNT]);

/* Writes sketch_register_count() ranks. */
void sketch_copy_ranks(const struct sketch *sketch, uint8_t *ranks);

/* The registers in use, as rising entries. The caller frees the array. */
uint32_t *sketch_list(const struct sketch *sketch, size_t *count);

#endif
