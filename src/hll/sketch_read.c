/* Reading a sketch of any form. */
#include <config.h>

#include <stdlib.h>

#include "hll/sketch_forms.h"

struct sketch sketch_of_entries(const uint32_t *entries, size_t count, const struct tag *tag)
{
    assert(count <= SKETCH_ENTRIES_MAX);
    return (struct sketch){.data = (void *)entries,
                           .tag = tag,
                           .entry_count = (uint16_t)count,
                           .entry_capacity = (uint16_t)count,
                           .form = SKETCH_LIST};
}

void sketch_copy_ranks(const struct sketch *sketch, uint8_t *ranks)
{
    const size_t count = sketch_register_count(sketch);
    if (sketch_has_registers(sketch)) {
        memcpy(ranks, sketch_registers(sketch), count);
        return;
    }
    memset(ranks, 0, count);
    if (!sketch_holds_hashes(sketch)) {
        registers_raise(ranks, sketch_entries(sketch), sketch->entry_count);
        return;
    }
    const struct hash_set set = sketch_hashes(sketch);
    const unsigned precision = register_precision(sketch_precision(sketch));
    struct hash_set_walk walk;
    for (hash_set_walk_start(&walk, &set); hash_set_walk_next(&walk);)
        KERNEL(registers_add)(ranks, precision, walk.hashes, walk.count);
}

uint8_t *sketch_new_ranks(const struct sketch *sketch)
{
    uint8_t *ranks = memory_aligned(sketch_register_count(sketch));
    sketch_copy_ranks(sketch, ranks);
    return ranks;
}

void sketch_count_ranks(const struct sketch *sketch, uint32_t counts[RANK_COUNT])
{
    if (sketch_holds_hashes(sketch)) {
        uint8_t *ranks = sketch_new_ranks(sketch);
        KERNEL(registers_count_ranks)(ranks, sketch_register_count(sketch), counts);
        free(ranks);
        return;
    }
    if (sketch_has_registers(sketch)) {
        KERNEL(registers_count_ranks)(sketch_registers(sketch), sketch_register_count(sketch),
                                      counts);
        return;
    }
    memset(counts, 0, RANK_COUNT * sizeof *counts);
    counts[0] = sketch_register_count(sketch) - sketch->entry_count;
    for (size_t i = 0; i < sketch->entry_count; i++)
        counts[entry_rank(sketch_entries(sketch)[i])]++;
}

size_t sketch_used(const struct sketch *sketch)
{
    if (sketch->form == SKETCH_LIST)
        return sketch->entry_count;
    uint32_t counts[RANK_COUNT];
    sketch_count_ranks(sketch, counts);
    return sketch_register_count(sketch) - counts[0];
}

bool sketch_is_empty(const struct sketch *sketch)
{
    if (!sketch_has_registers(sketch))
        return (sketch_holds_hashes(sketch) ? sketch->hash_count : sketch->entry_count) == 0;
    for (size_t at = 0; at < sketch_register_count(sketch); at += REGISTERS_STEP)
        if (KERNEL(registers_highest)(sketch_registers(sketch) + at, REGISTERS_STEP, 0))
            return false;
    return true;
}

uint32_t *sketch_list(const struct sketch *sketch, size_t *count)
{
    *count = sketch_used(sketch);
    /* An unused register is written too, to spare a branch, and the next one takes its place. */
    uint32_t *entries = memory_resize(NULL, *count + 1, sizeof *entries);
    if (sketch->form != SKETCH_LIST) {
        uint8_t *made = sketch_holds_hashes(sketch) ? sketch_new_ranks(sketch) : NULL;
        const uint8_t *registers = made ? made : sketch_registers(sketch);
        const uint32_t end = sketch_register_count(sketch);
        for (uint32_t index = 0, listed = 0; index < end; index++) {
            entries[listed] = entry_make(index, registers[index]);
            listed += registers[index] != 0;
        }
        free(made);
    } else if (*count) {
        memcpy(entries, sketch_entries(sketch), *count * sizeof *entries);
    }
    return entries;
}
