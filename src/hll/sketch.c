#include <config.h>

#include "hll/sketch.h"

#include <stdlib.h>

#include "base/memory.h"
#include "simd/kernel.h"

/* The longest list takes a quarter of the registers' memory, and still inserts quickly. */
enum {
    SHORTEST_LIST = 6,
    LONGEST_LIST = 1024
};

void sketch_free(struct sketch *sketch)
{
    free(sketch->registers);
    free(sketch->entries);
    *sketch = (struct sketch){0};
}

uint8_t *sketch_registers(struct sketch *sketch)
{
    if (!sketch->registers) {
        uint8_t *registers = memset(memory_aligned(REGISTER_COUNT), 0, REGISTER_COUNT);
        for (size_t i = 0; i < sketch->entry_count; i++)
            registers[entry_index(sketch->entries[i])] = entry_rank(sketch->entries[i]);
        free(sketch->entries);
        *sketch = (struct sketch){.registers = registers};
    }
    return sketch->registers;
}

/* Where the register's entry is or would go. */
static size_t find_entry(const struct sketch *sketch, unsigned index)
{
    const uint32_t *entries = sketch->entries;
    const uint32_t least = entry_make(index, 0);
    size_t count = sketch->entry_count;
    /* Decoders and merges append. */
    if (count == 0 || entries[count - 1] < least)
        return count;

    size_t first = 0;
    for (; count > 1; count -= count / 2)
        first += entries[first + count / 2 - 1] < least ? count / 2 : 0;
    return first;
}

void sketch_raise_listed(struct sketch *sketch, uint32_t entry)
{
    const size_t at = find_entry(sketch, entry_index(entry));
    const size_t count = sketch->entry_count;
    if (at < count && entry_index(sketch->entries[at]) == entry_index(entry)) {
        if (sketch->entries[at] < entry)
            sketch->entries[at] = entry;
        return;
    }
    if (count == LONGEST_LIST) {
        sketch_registers(sketch)[entry_index(entry)] = entry_rank(entry);
        return;
    }
    if (count == sketch->entry_capacity) {
        const size_t capacity = count ? min_size(count * 2, LONGEST_LIST) : SHORTEST_LIST;
        sketch->entries = memory_resize(sketch->entries, capacity, sizeof entry);
        sketch->entry_capacity = (uint16_t)capacity;
    }
    if (at < count)
        memmove(sketch->entries + at + 1, sketch->entries + at, (count - at) * sizeof entry);
    sketch->entries[at] = entry;
    sketch->entry_count++;
}

void sketch_raise_all(struct sketch *sketch, const uint32_t *entries, size_t count)
{
    size_t i = 0;
    for (; i < count && !sketch->registers; i++)
        sketch_raise_listed(sketch, entries[i]);
    for (uint8_t *registers = sketch->registers; i < count; i++) {
        const uint8_t rank = entry_rank(entries[i]);
        uint8_t *held = &registers[entry_index(entries[i])];
        *held = *held > rank ? *held : rank;
    }
}

uint8_t sketch_floor(struct sketch *sketch)
{
    if (sketch->registers && ++sketch->floor_age == 0)
        sketch->floor = kernel()->lowest_rank(sketch->registers);
    return sketch->floor;
}

void sketch_merge(struct sketch *sketch, const struct sketch *source)
{
    if (source->registers)
        kernel()->merge_bytes(sketch_registers(sketch), source->registers, 0);
    sketch_raise_all(sketch, source->entries, source->entry_count);
}

void sketch_count_ranks(const struct sketch *sketch, uint32_t counts[RANK_COUNT])
{
    if (sketch->registers) {
        kernel()->count_ranks(sketch->registers, counts);
        return;
    }
    memset(counts, 0, RANK_COUNT * sizeof *counts);
    counts[0] = (uint32_t)(REGISTER_COUNT - sketch->entry_count);
    for (size_t i = 0; i < sketch->entry_count; i++)
        counts[entry_rank(sketch->entries[i])]++;
}

size_t sketch_list(const struct sketch *sketch, uint32_t entries[REGISTER_COUNT])
{
    size_t count = 0;
    if (!sketch->registers) {
        for (; count < sketch->entry_count; count++)
            entries[count] = sketch->entries[count];
        return count;
    }
    for (unsigned index = 0; index < REGISTER_COUNT; index++) {
        entries[count] = entry_make(index, sketch->registers[index]);
        count += sketch->registers[index] != 0;
    }
    return count;
}

size_t sketch_memory(const struct sketch *sketch)
{
    return sketch->registers ? REGISTER_COUNT : sketch->entry_capacity * sizeof *sketch->entries;
}
