#include <config.h>

#include "hll/sketch.h"

#include <stdlib.h>

#include "base/memory.h"
#include "hll/registers.h"

enum {
    SHORTEST_LIST = 6,

    /* This takes a quarter of the registers' memory, and still inserts quickly. */
    LONGEST_LIST = 1024,

    /* Inserting an entry takes about as long as passing this many in a merge. */
    INSERTION_COST = 16,
};

void sketch_free(struct sketch *sketch)
{
    free(sketch->registers);
    free(sketch->entries);
    *sketch = (struct sketch){0};
}

static void raise_registers(uint8_t *registers, const uint32_t *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint8_t rank = entry_rank(entries[i]);
        uint8_t *held = &registers[entry_index(entries[i])];
        *held = *held > rank ? *held : rank;
    }
}

void sketch_copy_ranks(const struct sketch *sketch, uint8_t ranks[REGISTER_COUNT])
{
    if (sketch->registers)
        memcpy(ranks, sketch->registers, REGISTER_COUNT);
    else
        raise_registers(memset(ranks, 0, REGISTER_COUNT), sketch->entries, sketch->entry_count);
}

uint8_t *sketch_registers(struct sketch *sketch)
{
    if (!sketch->registers) {
        uint8_t *registers = memory_aligned(REGISTER_COUNT);
        sketch_copy_ranks(sketch, registers);
        free(sketch->entries);
        sketch->registers = registers;
        sketch->entries = NULL;
        sketch->entry_count = sketch->entry_capacity = 0;
    }
    return sketch->registers;
}

/* Where the register's entry is or would go. */
static size_t find_entry(const struct sketch *sketch, unsigned index)
{
    const uint32_t *entries = sketch->entries;
    const uint32_t least = entry_make(index, 0);
    size_t count = sketch->entry_count;
    /* Decoders append. */
    if (count == 0 || entries[count - 1] < least)
        return count;

    size_t first = 0;
    for (; count > 1; count -= count / 2)
        first += entries[first + count / 2 - 1] < least ? count / 2 : 0;
    return first;
}

static void reserve_entries(struct sketch *sketch, size_t count)
{
    if (count <= sketch->entry_capacity)
        return;
    const size_t doubled = sketch->entry_capacity ? 2U * sketch->entry_capacity : SHORTEST_LIST;
    const size_t capacity = min_size(count > doubled ? count : doubled, LONGEST_LIST);
    sketch->entries = memory_resize(sketch->entries, capacity, sizeof *sketch->entries);
    sketch->entry_capacity = (uint16_t)capacity;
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
    reserve_entries(sketch, count + 1);
    if (at < count)
        memmove(sketch->entries + at + 1, sketch->entries + at, (count - at) * sizeof entry);
    sketch->entries[at] = entry;
    sketch->entry_count++;
}

/* Returns the length of the union. */
static size_t unite_lists(uint32_t *united, const struct sketch *sketch, const uint32_t *entries,
                          size_t count)
{
    size_t length = 0;
    size_t held = 0;
    size_t given = 0;
    while (held < sketch->entry_count && given < count) {
        const uint32_t a = sketch->entries[held];
        const uint32_t b = entries[given];
        /* The lower index, or for one index the higher rank. */
        united[length++] = (a < b) == (entry_index(a) == entry_index(b)) ? b : a;
        held += entry_index(a) <= entry_index(b);
        given += entry_index(b) <= entry_index(a);
    }
    while (held < sketch->entry_count)
        united[length++] = sketch->entries[held++];
    memcpy(united + length, entries + given, (count - given) * sizeof *entries);
    return length + count - given;
}

static void raise_list(struct sketch *sketch, const uint32_t *entries, size_t count)
{
    uint32_t united[2 * LONGEST_LIST];
    const size_t length = unite_lists(united, sketch, entries, count);
    if (length > LONGEST_LIST) {
        raise_registers(sketch_registers(sketch), entries, count);
        return;
    }
    reserve_entries(sketch, length);
    memcpy(sketch->entries, united, length * sizeof *united);
    sketch->entry_count = (uint16_t)length;
}

void sketch_raise_all(struct sketch *sketch, const uint32_t *entries, size_t count)
{
    if (sketch->registers || count > LONGEST_LIST)
        raise_registers(sketch_registers(sketch), entries, count);
    else if (count * INSERTION_COST > sketch->entry_count)
        raise_list(sketch, entries, count);
    else
        for (size_t i = 0; i < count; i++)
            sketch_raise(sketch, entry_index(entries[i]), entry_rank(entries[i]));
}

uint8_t sketch_floor(struct sketch *sketch)
{
    if (sketch->registers && ++sketch->floor_age == 0)
        sketch->floor = KERNEL(lowest_rank)(sketch->registers);
    return sketch->floor;
}

void sketch_unite(struct sketch *sketch, const struct sketch *source)
{
    if (!source->registers) {
        sketch_raise_all(sketch, source->entries, source->entry_count);
    } else if (sketch->registers || sketch->entry_count) {
        KERNEL(merge_bytes)(sketch_registers(sketch), source->registers, 0);
    } else {
        sketch->registers = memory_aligned(REGISTER_COUNT);
        sketch_copy_ranks(source, sketch->registers);
    }
}

bool sketch_merge(struct sketch *sketch, const struct sketch *source, struct error *error)
{
    (void)error;
    sketch_unite(sketch, source);
    return true;
}

bool sketch_is_empty(const struct sketch *sketch)
{
    return sketch_used(sketch) == 0;
}

void sketch_count_ranks(const struct sketch *sketch, uint32_t counts[RANK_COUNT])
{
    if (sketch->registers) {
        KERNEL(count_ranks)(sketch->registers, counts);
        return;
    }
    memset(counts, 0, RANK_COUNT * sizeof *counts);
    counts[0] = (uint32_t)(REGISTER_COUNT - sketch->entry_count);
    for (size_t i = 0; i < sketch->entry_count; i++)
        counts[entry_rank(sketch->entries[i])]++;
}

size_t sketch_used(const struct sketch *sketch)
{
    if (!sketch->registers)
        return sketch->entry_count;
    uint32_t counts[RANK_COUNT];
    KERNEL(count_ranks)(sketch->registers, counts);
    return REGISTER_COUNT - counts[0];
}

static size_t list_into(const struct sketch *sketch, uint32_t *entries)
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

uint32_t *sketch_list(const struct sketch *sketch, size_t *count)
{
    uint32_t *entries = memory_resize(NULL, sketch_used(sketch) + 1, sizeof *entries);
    *count = list_into(sketch, entries);
    return entries;
}

size_t sketch_memory(const struct sketch *sketch)
{
    return sketch->registers ? REGISTER_COUNT : sketch->entry_capacity * sizeof *sketch->entries;
}
