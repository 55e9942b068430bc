/* A HyperLogLog sketch in memory. It costs what it holds: at first a short list of registers, or
   above PRECISION_MIN a set of hashes, and then a byte for each register. What it holds depends on
   its elements and its precision alone. */
#ifndef PFCLI_HLL_SKETCH_H
#define PFCLI_HLL_SKETCH_H

#include <assert.h>

#include "base/memory.h"
#include "base/text.h"
#include "hll/hash_set.h"
#include "hll/rank.h"
#include "hll/tag.h"

/* What a sketch is, apart from what it holds. */
struct sketch_description {
    unsigned precision;    /* from PRECISION_MIN to PRECISION_EXACT */
    const struct tag *tag; /* NULL is unknown, and agrees with any */
};

enum sketch_form {
    SKETCH_LIST,      /* the data are the entries of the registers in use, rising */
    SKETCH_REGISTERS, /* the data are a byte for each register: its rank */
    SKETCH_HASHES,    /* the data are the slots of a hash_set */
};

/* All zero is an empty sketch of PRECISION_MIN with no tag. The members belong to the files named
   sketch*. */
struct sketch {
    union {
        void *data;
        uint32_t own_entries[2]; /* of a list that has no capacity elsewhere */
    };
    const struct tag *tag;
    union {
        struct {
            uint16_t entry_count;
            uint16_t entry_capacity;
        };
        uint32_t hash_count;
    };
    uint8_t form;
    uint8_t extra_precision; /* over PRECISION_MIN */
    union {
        struct {
            uint8_t floor;     /* no register is lower */
            uint8_t floor_age; /* in calls of sketch_floor() */
        };
        struct {
            uint8_t slot_bits;
            bool has_zero;
        };
    };
};

_Static_assert(sizeof(struct sketch) <= 24, "each of millions of keys has a sketch");

struct sketch sketch_empty(struct sketch_description description);

/* Leaves the sketch all zero. */
void sketch_free(struct sketch *sketch);

/* Empties the sketch for reuse. A list keeps its room, so it must still be freed. */
void sketch_clear(struct sketch *sketch);

static inline unsigned sketch_precision(const struct sketch *sketch)
{
    return PRECISION_MIN + (unsigned)sketch->extra_precision;
}

static inline struct sketch_description sketch_description(const struct sketch *sketch)
{
    return (struct sketch_description){sketch_precision(sketch), sketch->tag};
}

static inline uint32_t sketch_register_count(const struct sketch *sketch)
{
    return register_count(register_precision(sketch_precision(sketch)));
}

/* Above PRECISION_MIN, a sketch holds hashes from when it is empty until it passes hash_limit(). */
static inline bool sketch_holds_hashes(const struct sketch *sketch)
{
    return sketch->form == SKETCH_HASHES;
}

/* The set of a sketch that holds hashes, which keeps owning the slots. */
static inline struct hash_set sketch_hashes(const struct sketch *sketch)
{
    assert(sketch_holds_hashes(sketch));
    return (struct hash_set){sketch->data, sketch->hash_count, sketch->slot_bits, sketch->has_zero};
}

/* The same, or an empty set for a sketch of another form. */
static inline struct hash_set sketch_hashes_if_held(const struct sketch *sketch)
{
    return sketch_holds_hashes(sketch) ? sketch_hashes(sketch) : (struct hash_set){0};
}

/* The bytes that the sketch has allocated. Hashes count for no more than the registers that they
   will become, so that adding never lowers the number. */
size_t sketch_memory(const struct sketch *sketch);

/* The most that the sketch has allocated on its way: the last table of hashes is twice the size of
   the registers, and lists that grow leave holes in the heap. */
size_t sketch_peak_memory(const struct sketch *sketch);

/* How much sketch_memory() and sketch_peak_memory() have risen. */
struct sketch_growth {
    size_t memory;
    size_t peak;
};

/* Adding elements */

/* Adds to a sketch that holds hashes, and stops at one for which it must allocate. Returns how many
   it has dealt with. */
size_t sketch_add_in_place(struct sketch *sketch, const uint64_t *hashes, size_t count);

/* For a sketch that will be given many hashes: a list becomes registers at once. */
void sketch_add_hashes(struct sketch *sketch, const uint64_t *hashes, size_t count);

/* The hashes of neighbouring elements that go to one sketch. */
struct sketch_run {
    struct sketch *sketch;
    const uint64_t *hashes;
    size_t count;
};

/* For sketches that may stay small: a list stays one until it is full. */
struct sketch_growth sketch_add_runs(const struct sketch_run *runs, size_t count);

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
    if (sketch->form == SKETCH_HASHES) {
        const uint64_t *bucket = sketch->data;
        if (sketch->slot_bits > BUCKET_BITS) {
            bucket += hash_set_home(hash, hash_set_multiplier, sketch->slot_bits);
            __builtin_prefetch(bucket + BUCKET_SLOTS - 1);
        }
        __builtin_prefetch(bucket);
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

/* Merging. A union has the lower precision and the tags of both. An empty sketch gives neither,
   and takes the description of what it gains. */

struct sketch_description sketch_describe_union(const struct sketch *a, const struct sketch *b);
void sketch_merge(struct sketch *sketch, const struct sketch *source);

enum view_form {
    VIEW_ENTRIES, /* registers in use, by rising index */
    VIEW_BYTES,   /* `zero` plus the rank, for each register */
    VIEW_PACKED,  /* RANK_BITS for each register, from each byte's low bit upward */
    VIEW_HASHES,  /* every hash, rising; at most hash_limit() of the precision */
};

/* A sketch that a decoder has validated, read where it lies. The decoder never touches the sketch
   that is to gain it, so a flaw that comes to light late has nothing to undo. No rank is over
   rank_max() of the precision. */
struct sketch_view {
    struct sketch_description description;
    bool is_empty; /* the sketch has no elements */
    enum view_form form;

    /* At PRECISION_MIN, those that rank at or below sketch_floor() of the gaining sketch may be
       left out. */
    const uint32_t *entries;
    size_t entry_count;

    const uint8_t *ranks;
    uint8_t zero;

    const uint64_t *hashes;
    size_t hash_count;
};

void sketch_merge_view(struct sketch *sketch, const struct sketch_view *source);

enum {
    SKETCH_ENTRIES_MAX = 1 << PRECISION_MIN
};

/* Writes the union of many lists, whose entries are given in any order, and returns its length.
   Merging them in turn would pass over the union once for each. */
size_t sketch_unite_entries(uint32_t *united, const uint32_t *entries, size_t count);

/* Makes the sketch what its elements would give at that precision, if that is lower. */
void sketch_fold(struct sketch *sketch, unsigned precision);

/* Returns the sketch as sketch_fold() would leave it, and gives an empty one just that precision.
   Any copy is made in `spare`, which the caller frees. */
const struct sketch *sketch_at_precision(const struct sketch *sketch, unsigned precision,
                                         struct sketch *spare);

/* What undoes the merge of a small sketch, in about the memory of that sketch. */
struct sketch_patch {
    const struct tag *tag; /* that the sketch had */
    uint32_t *entries;     /* the ranks, 0 too, that raised registers had */
    size_t entry_count;
    struct hash_set hashes; /* those that were new */
};

/* Returns false, and does nothing, if the source is large, or might change the sketch's precision
   or turn its hashes into registers. Patches are applied in reverse order. */
bool sketch_merge_with_patch(struct sketch *sketch, const struct sketch *source,
                             struct sketch_patch *patch);
void sketch_apply_patch(struct sketch *sketch, const struct sketch_patch *patch);
size_t sketch_patch_memory(const struct sketch_patch *patch);
void sketch_patch_free(struct sketch_patch *patch);

/* Reading. Where registers are asked for, hashes give those of register_precision(). */

bool sketch_is_empty(const struct sketch *sketch);

/* The number of registers that are not zero. */
size_t sketch_used(const struct sketch *sketch);

/* The same if it is known without reading any register, and otherwise SIZE_MAX. */
static inline size_t sketch_used_if_known(const struct sketch *sketch)
{
    return sketch->form == SKETCH_LIST ? sketch->entry_count : SIZE_MAX;
}

/* The sketch_used_if_known() entries of a list, rising. */
static inline const uint32_t *sketch_entries(const struct sketch *sketch)
{
    assert(sketch->form == SKETCH_LIST);
    return sketch->entry_capacity ? sketch->data : sketch->own_entries;
}

/* A list that borrows rising entries, however many. It is only to be read, and never freed. */
struct sketch sketch_of_entries(const uint32_t *entries, size_t count, const struct tag *tag);

/* The number of registers at each rank, rank 0 too. */
void sketch_count_ranks(const struct sketch *sketch, uint32_t counts[RANK_COUNT]);

/* Writes sketch_register_count() ranks. */
void sketch_copy_ranks(const struct sketch *sketch, uint8_t *ranks);

/* The registers in use, as rising entries. The caller frees the array. */
uint32_t *sketch_list(const struct sketch *sketch, size_t *count);

#endif
