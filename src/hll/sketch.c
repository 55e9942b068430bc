#include <config.h>

#include "hll/sketch.h"

#include <assert.h>
#include <stdlib.h>

#include "base/text.h"
#include "hll/sketch_forms.h"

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

void sketch_add_hashes(struct sketch *sketch, const uint64_t *hashes, size_t count)
{
    const size_t added =
        sketch_holds_hashes(sketch) ? add_to_set(sketch, hashes, count, SIZE_MAX) : 0;
    if (added < count)
        KERNEL(registers_add)(sketch_switch_to_registers(sketch), sketch_precision(sketch),
                              hashes + added, count - added);
}

static void add_run(struct sketch_run run, struct sketch_growth *growth)
{
    const size_t before = sketch_memory(run.sketch);
    const size_t peak_before = sketch_peak_memory(run.sketch);
    size_t added = 0;
    if (run.sketch->form == SKETCH_LIST)
        added = sketch_add_to_list(run.sketch, run.hashes, run.count);
    else if (sketch_holds_hashes(run.sketch))
        added = add_to_set(run.sketch, run.hashes, run.count, SIZE_MAX);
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
