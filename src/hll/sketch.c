#include <config.h>

#include "hll/sketch.h"

#include <assert.h>
#include <stdlib.h>

#include "base/text.h"
#include "hll/sketch_forms.h"

enum {
    /* The lengths of runs that are sifted for repeats at once, and of lists that gain by it. */
    SIFTED_MIN = 32,
    SIFTED_MAX = 512,
    FEW_ENTRIES = 64,
};

struct sketch sketch_empty(struct sketch_description description)
{
    assert(description.precision >= PRECISION_MIN && description.precision <= PRECISION_EXACT);
    return (struct sketch){.tag = description.tag,
                           .form =
                               description.precision > PRECISION_MIN ? SKETCH_HASHES : SKETCH_LIST,
                           .extra_precision = (uint8_t)(description.precision - PRECISION_MIN)};
}

static void free_data(struct sketch *sketch)
{
    if (sketch_holds_hashes(sketch)) {
        const struct hash_set set = sketch_hashes(sketch);
        hash_set_free(&set);
    } else if (sketch_has_registers(sketch) || sketch->entry_capacity) {
        free(sketch->data);
    }
}

void sketch_free(struct sketch *sketch)
{
    free_data(sketch);
    memset(sketch, 0, sizeof *sketch);
}

void sketch_clear(struct sketch *sketch)
{
    if (sketch->form != SKETCH_LIST)
        sketch_free(sketch);
    sketch->entry_count = 0;
    sketch->tag = NULL;
}

size_t sketch_memory(const struct sketch *sketch)
{
    if (sketch_holds_hashes(sketch)) {
        const struct hash_set set = sketch_hashes(sketch);
        return min_size(hash_set_slots(&set), hash_limit(sketch_precision(sketch))) *
               sizeof(uint64_t);
    }
    return sketch_has_registers(sketch) ? sketch_register_count(sketch)
                                        : sketch->entry_capacity * sizeof(uint32_t);
}

size_t sketch_peak_memory(const struct sketch *sketch)
{
    if (sketch->form == SKETCH_LIST)
        return sketch_memory(sketch) / 4 * 5;
    if (sketch_has_registers(sketch))
        return sketch_memory(sketch) * (sketch->extra_precision ? 2 : 1);
    const struct hash_set set = sketch_hashes(sketch);
    return hash_set_slots(&set) * sizeof(uint64_t);
}

uint8_t *sketch_switch_to_registers(struct sketch *sketch)
{
    if (!sketch_has_registers(sketch))
        sketch_take_registers(sketch, sketch_new_ranks(sketch));
    return sketch_registers(sketch);
}

void sketch_take_registers(struct sketch *sketch, uint8_t *registers)
{
    assert(sketch_precision(sketch) <= PRECISION_MAX);
    free_data(sketch);
    sketch->form = SKETCH_REGISTERS;
    sketch->data = registers;
    sketch->hash_count = 0;
    sketch->floor = sketch->floor_age = 0;
}

/* Returns how many of the hashes the set has dealt with before it was full. */
static size_t add_to_set(struct sketch *sketch, const uint64_t *hashes, size_t count, size_t room)
{
    struct hash_set set = sketch_hashes(sketch);
    const size_t added =
        hash_set_add(&set, hashes, count, min_size(room, hash_limit(sketch_precision(sketch))));
    sketch_store_hashes(sketch, set);
    return added;
}

size_t sketch_add_in_place(struct sketch *sketch, const uint64_t *hashes, size_t count)
{
    const struct hash_set set = sketch_hashes(sketch);
    return add_to_set(sketch, hashes, count, hash_set_room(&set));
}

/* Returns how many it has kept. It lets a repeat through where two hashes share a slot. */
static size_t drop_repeats(uint64_t *kept, const uint64_t *hashes, size_t count)
{
    uint64_t seen[256] = {1}; /* no slot starts with a hash that belongs in it */
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t hash = hashes[i];
        kept[length] = hash;
        length += seen[hash % COUNT_OF(seen)] != hash;
        seen[hash % COUNT_OF(seen)] = hash;
    }
    return length;
}

/* Such a sketch is searched with branches, or merged with all that it is given. */
static bool holds_few(const struct sketch *sketch)
{
    return sketch_holds_hashes(sketch) ? sketch->hash_count <= BUCKET_SLOTS
                                       : sketch_used_if_known(sketch) <= FEW_ENTRIES;
}

/* Returns how many of the hashes the list or the set has dealt with before it was full. */
static size_t add_to_list_or_set(struct sketch *sketch, const uint64_t *hashes, size_t count)
{
    return sketch_holds_hashes(sketch) ? add_to_set(sketch, hashes, count, SIZE_MAX)
                                       : sketch_add_to_list(sketch, hashes, count);
}

/* The same, for any sketch. A long run for one that holds few is most likely full of repeats, as in
   a column of status codes, and dropping them costs less than adding them. */
static size_t add_before_registers(struct sketch *sketch, const uint64_t *hashes, size_t count)
{
    size_t done = 0;
    while (count - done >= SIFTED_MIN && holds_few(sketch)) {
        uint64_t kept[SIFTED_MAX];
        const size_t step = min_size(count - done, SIFTED_MAX);
        const size_t length = drop_repeats(kept, hashes + done, step);
        if (add_to_list_or_set(sketch, kept, length) < length)
            return done;
        done += step;
    }
    return done + add_to_list_or_set(sketch, hashes + done, count - done);
}

void sketch_add_hashes(struct sketch *sketch, const uint64_t *hashes, size_t count)
{
    const size_t added =
        sketch_holds_hashes(sketch) ? add_before_registers(sketch, hashes, count) : 0;
    if (added < count)
        KERNEL(registers_add)(sketch_switch_to_registers(sketch), sketch_precision(sketch),
                              hashes + added, count - added);
}

static void add_run(struct sketch_run run, struct sketch_growth *growth)
{
    const size_t before = sketch_memory(run.sketch);
    const size_t peak_before = sketch_peak_memory(run.sketch);
    const size_t added = add_before_registers(run.sketch, run.hashes, run.count);
    if (added < run.count)
        KERNEL(registers_add_cold)(sketch_switch_to_registers(run.sketch),
                                   sketch_precision(run.sketch), run.hashes + added,
                                   run.count - added);
    growth->memory += sketch_memory(run.sketch) - before;
    growth->peak += sketch_peak_memory(run.sketch) - peak_before;
}

struct sketch_growth sketch_add_runs(const struct sketch_run *runs, size_t count)
{
    struct sketch_growth growth = {0};
    for (const struct sketch_run *run = runs; run < runs + count; run++) {
        const unsigned precision = sketch_precision(run->sketch);
        if (run->count == 1 && sketch_has_registers(run->sketch))
            sketch_raise(run->sketch, hash_index(*run->hashes, precision),
                         hash_rank(*run->hashes, precision));
        else
            add_run(*run, &growth);
    }
    return growth;
}

uint8_t sketch_floor(struct sketch *sketch)
{
    if (!sketch_has_registers(sketch))
        return 0;
    /* The age wraps, so the registers are read once in 256 calls. */
    if (++sketch->floor_age == 0)
        sketch->floor =
            KERNEL(registers_lowest)(sketch_registers(sketch), sketch_register_count(sketch));
    return sketch->floor;
}

uint64_t sketch_needed_zeros(struct sketch *sketch)
{
    return zeros_above_rank(sketch_floor(sketch), sketch_precision(sketch));
}
