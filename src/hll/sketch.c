#include <config.h>

#include "hll/sketch.h"

#include <assert.h>
#include <stdlib.h>

#include "base/text.h"
#include "hll/registers.h"
#include "simd/bits.h"

enum {
    SHORTEST_LIST = 6,

    /* A list of this length still inserts quickly, and takes a quarter of the memory of the
       fewest registers. */
    LONGEST_LIST = 1024,

    /* Inserting an entry takes about as long as passing this many in a merge. */
    INSERTION_COST = 16,
};

_Static_assert(LONGEST_LIST <= UINT16_MAX, "a sketch counts its entries in 16 bits");

struct sketch sketch_empty(struct sketch_description description)
{
    assert(description.precision >= PRECISION_MIN && description.precision <= PRECISION_MAX);
    return (struct sketch){.origin = description.origin,
                           .extra_precision = (uint8_t)(description.precision - PRECISION_MIN)};
}

static bool has_registers(const struct sketch *sketch)
{
    return sketch->form == SKETCH_REGISTERS;
}

static uint8_t *registers_of(const struct sketch *sketch)
{
    assert(has_registers(sketch));
    return sketch->data;
}

static uint32_t *entries_of(const struct sketch *sketch)
{
    assert(!has_registers(sketch));
    return sketch->entry_capacity ? sketch->data : (uint32_t *)sketch->own_entries;
}

static void free_data(struct sketch *sketch)
{
    if (has_registers(sketch) || sketch->entry_capacity)
        free(sketch->data);
}

void sketch_free(struct sketch *sketch)
{
    free_data(sketch);
    memset(sketch, 0, sizeof *sketch);
}

size_t sketch_memory(const struct sketch *sketch)
{
    return has_registers(sketch) ? sketch_register_count(sketch)
                                 : sketch->entry_capacity * sizeof(uint32_t);
}

static void raise_registers(uint8_t *registers, const uint32_t *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint8_t rank = entry_rank(entries[i]);
        uint8_t *held = &registers[entry_index(entries[i])];
        *held = *held > rank ? *held : rank;
    }
}

void sketch_copy_ranks(const struct sketch *sketch, uint8_t *ranks)
{
    const size_t count = sketch_register_count(sketch);
    if (has_registers(sketch))
        memcpy(ranks, registers_of(sketch), count);
    else
        raise_registers(memset(ranks, 0, count), entries_of(sketch), sketch->entry_count);
}

/* Gives a listed sketch the ranks of the source, which may be itself, as registers. */
static void replace_list(struct sketch *sketch, const struct sketch *source)
{
    assert(!has_registers(sketch) && sketch_precision(sketch) == sketch_precision(source));
    uint8_t *registers = memory_aligned(sketch_register_count(source));
    sketch_copy_ranks(source, registers);
    free_data(sketch);
    sketch->form = SKETCH_REGISTERS;
    sketch->data = registers;
    sketch->entry_count = sketch->entry_capacity = 0;
}

static uint8_t *switch_to_registers(struct sketch *sketch)
{
    if (!has_registers(sketch))
        replace_list(sketch, sketch);
    return registers_of(sketch);
}

/* Returns where the register's entry is or would go. */
static size_t find_entry(const struct sketch *sketch, unsigned index)
{
    const uint32_t *entries = entries_of(sketch);
    const uint32_t least = entry_make(index, 0);
    size_t count = sketch->entry_count;
    if (count >= SKETCH_NEARBY) {
        const size_t likely = sketch_likely_entries(sketch, index);
        uint32_t lower = 0;
        for (size_t i = 0; i < SKETCH_NEARBY; i++)
            lower += (int32_t)entries[likely + i] < (int32_t)least;
        if ((lower > 0 || likely == 0) && (lower < SKETCH_NEARBY || likely + lower == count))
            return likely + lower;
    }
    if (count == 0 || entries[count - 1] < least)
        return count;

    /* The place is among the `count` entries from `first`. Halving them takes no branch. */
    size_t first = 0;
    for (; count > 1; count -= count / 2)
        first += entries[first + count / 2 - 1] < least ? count / 2 : 0;
    return first;
}

static void reserve_entries(struct sketch *sketch, size_t count)
{
    assert(count <= LONGEST_LIST);
    if (count <= sketch->entry_capacity || count <= COUNT_OF(sketch->own_entries))
        return;
    const size_t doubled = sketch->entry_capacity ? 2U * sketch->entry_capacity : SHORTEST_LIST;
    const size_t capacity = min_size(count > doubled ? count : doubled, LONGEST_LIST);
    void *entries =
        memory_resize(sketch->entry_capacity ? sketch->data : NULL, capacity, sizeof(uint32_t));
    if (!sketch->entry_capacity)
        memcpy(entries, sketch->own_entries, sizeof sketch->own_entries);
    sketch->data = entries;
    sketch->entry_capacity = (uint16_t)capacity;
}

static void raise_listed(struct sketch *sketch, uint32_t entry)
{
    const size_t at = find_entry(sketch, entry_index(entry));
    const size_t count = sketch->entry_count;
    if (at < count && entry_index(entries_of(sketch)[at]) == entry_index(entry)) {
        if (entries_of(sketch)[at] < entry)
            entries_of(sketch)[at] = entry;
        return;
    }
    if (count == LONGEST_LIST) {
        switch_to_registers(sketch)[entry_index(entry)] = entry_rank(entry);
        return;
    }
    reserve_entries(sketch, count + 1);
    if (at < count)
        memmove(entries_of(sketch) + at + 1, entries_of(sketch) + at, (count - at) * sizeof entry);
    entries_of(sketch)[at] = entry;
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
        const uint32_t a = entries_of(sketch)[held];
        const uint32_t b = entries[given];
        /* The lower index comes first, which is the lower entry. For one index the higher rank
           wins, which is the higher entry. */
        united[length++] = (a < b) == (entry_index(a) == entry_index(b)) ? b : a;
        held += entry_index(a) <= entry_index(b);
        given += entry_index(b) <= entry_index(a);
    }
    while (held < sketch->entry_count)
        united[length++] = entries_of(sketch)[held++];
    memcpy(united + length, entries + given, (count - given) * sizeof *entries);
    return length + count - given;
}

static void raise_list(struct sketch *sketch, const uint32_t *entries, size_t count)
{
    uint32_t united[2 * LONGEST_LIST];
    const size_t length = unite_lists(united, sketch, entries, count);
    if (length > LONGEST_LIST) {
        raise_registers(switch_to_registers(sketch), entries, count);
        return;
    }
    reserve_entries(sketch, length);
    memcpy(entries_of(sketch), united, length * sizeof *united);
    sketch->entry_count = (uint16_t)length;
}

static void raise_one(struct sketch *sketch, unsigned index, uint8_t rank)
{
    if (!has_registers(sketch))
        raise_listed(sketch, entry_make(index, rank));
    else if (registers_of(sketch)[index] < rank)
        registers_of(sketch)[index] = rank;
}

/* The indexes of the entries must rise. */
static void raise_all(struct sketch *sketch, const uint32_t *entries, size_t count)
{
    assert(count == 0 || entry_index(entries[count - 1]) < sketch_register_count(sketch));
    if (has_registers(sketch) || count > LONGEST_LIST)
        raise_registers(switch_to_registers(sketch), entries, count);
    else if (count * INSERTION_COST > sketch->entry_count)
        raise_list(sketch, entries, count);
    else
        for (size_t i = 0; i < count; i++)
            raise_one(sketch, entry_index(entries[i]), entry_rank(entries[i]));
}

void sketch_add_hashes(struct sketch *sketch, const uint64_t *hashes, size_t count)
{
    KERNEL(add_hashes)(switch_to_registers(sketch), sketch_precision(sketch), hashes, count);
}

static ALWAYS_INLINE void add_hash(struct sketch *sketch, unsigned precision, uint64_t hash)
{
    raise_one(sketch, hash_index(hash, precision), hash_rank(hash, precision));
}

static size_t add_run(struct sketch_run run)
{
    const size_t before = sketch_memory(run.sketch);
    size_t added = 0;
    while (added < run.count && !has_registers(run.sketch))
        add_hash(run.sketch, sketch_precision(run.sketch), run.hashes[added++]);
    if (added < run.count)
        sketch_add_hashes(run.sketch, run.hashes + added, run.count - added);
    return sketch_memory(run.sketch) - before;
}

size_t sketch_add_runs(const struct sketch_run *runs, size_t count)
{
    size_t growth = 0;
    for (const struct sketch_run *run = runs; run < runs + count; run++) {
        if (run->count == 1 && has_registers(run->sketch))
            add_hash(run->sketch, sketch_precision(run->sketch), run->hashes[0]);
        else
            growth += add_run(*run);
    }
    return growth;
}

uint8_t sketch_floor(struct sketch *sketch)
{
    /* The age wraps, so the registers are read once in 256 calls. */
    if (has_registers(sketch) && ++sketch->floor_age == 0)
        sketch->floor = KERNEL(lowest_rank)(registers_of(sketch), sketch_register_count(sketch));
    return sketch->floor;
}

uint64_t sketch_needed_zeros(struct sketch *sketch)
{
    return zeros_above_rank(sketch_floor(sketch), sketch_precision(sketch));
}

/* Describes the sketch's union with another that holds elements. */
static bool describe_with(const struct sketch *sketch, struct sketch_description other,
                          struct sketch_description *united, struct error *error)
{
    *united = other;
    return description_equal(sketch_description(sketch), other) || sketch_is_empty(sketch) ||
           description_unite(sketch_description(sketch), other, united, error);
}

bool sketch_describe_union(const struct sketch *a, const struct sketch *b,
                           struct sketch_description *united, struct error *error)
{
    *united = sketch_description(a);
    return description_equal(*united, sketch_description(b)) || sketch_is_empty(b) ||
           describe_with(a, sketch_description(b), united, error);
}

static void redescribe(struct sketch *sketch, struct sketch_description description)
{
    if (sketch_precision(sketch) != description.precision) {
        assert(sketch_is_empty(sketch));
        sketch_free(sketch);
        *sketch = sketch_empty(description);
    }
    sketch->origin = description.origin;
}

static bool prepare_union(struct sketch *sketch, const struct sketch *source, struct error *error)
{
    struct sketch_description united;
    if (!sketch_describe_union(sketch, source, &united, error))
        return false;
    redescribe(sketch, united);
    return true;
}

bool sketch_merge(struct sketch *sketch, const struct sketch *source, struct error *error)
{
    if (!prepare_union(sketch, source, error))
        return false;
    /* Only an empty source can still differ in precision. */
    if (sketch_precision(sketch) != sketch_precision(source))
        return true;
    if (!has_registers(source))
        raise_all(sketch, entries_of(source), source->entry_count);
    else if (has_registers(sketch) || sketch->entry_count)
        KERNEL(merge_bytes)(switch_to_registers(sketch), registers_of(source),
                            sketch_register_count(source), 0);
    else
        replace_list(sketch, source);
    return true;
}

bool sketch_merge_view(struct sketch *sketch, const struct sketch_view *source, struct error *error)
{
    if (source->is_empty)
        return true;
    struct sketch_description united;
    if (!describe_with(sketch, source->description, &united, error))
        return false;
    redescribe(sketch, united);

    const size_t count = register_count(source->description.precision);
    switch (source->layout) {
    case VIEW_ENTRIES:
        raise_all(sketch, source->entries, source->entry_count);
        break;
    case VIEW_BYTES:
        KERNEL(merge_bytes)(switch_to_registers(sketch), source->ranks, count, source->zero);
        break;
    case VIEW_PACKED:
        KERNEL(merge_packed)(switch_to_registers(sketch), source->ranks, count);
        break;
    }
    return true;
}

bool sketch_can_become_patch(const struct sketch *source)
{
    return !has_registers(source);
}

/* A patch lists the source's registers, each with the rank, 0 too, that the sketch had there. */
bool sketch_merge_to_patch(struct sketch *sketch, struct sketch *source, struct error *error)
{
    assert(sketch_can_become_patch(source));
    if (!prepare_union(sketch, source, error))
        return false;
    uint8_t *registers = switch_to_registers(sketch);
    for (size_t i = 0; i < source->entry_count; i++) {
        const uint32_t entry = entries_of(source)[i];
        entries_of(source)[i] = entry_make(entry_index(entry), registers[entry_index(entry)]);
        raise_registers(registers, &entry, 1);
    }
    return true;
}

void sketch_apply_patch(struct sketch *sketch, const struct sketch *patch)
{
    assert(patch->entry_count == 0 || sketch_precision(sketch) == sketch_precision(patch));
    uint8_t *registers = switch_to_registers(sketch);
    for (size_t i = 0; i < patch->entry_count; i++)
        registers[entry_index(entries_of(patch)[i])] = entry_rank(entries_of(patch)[i]);
    sketch->floor = 0;
}

void sketch_count_ranks(const struct sketch *sketch, uint32_t counts[RANK_COUNT])
{
    if (has_registers(sketch)) {
        KERNEL(count_ranks)(registers_of(sketch), sketch_register_count(sketch), counts);
        return;
    }
    memset(counts, 0, RANK_COUNT * sizeof *counts);
    counts[0] = sketch_register_count(sketch) - sketch->entry_count;
    for (size_t i = 0; i < sketch->entry_count; i++)
        counts[entry_rank(entries_of(sketch)[i])]++;
}

size_t sketch_used(const struct sketch *sketch)
{
    if (!has_registers(sketch))
        return sketch->entry_count;
    uint32_t counts[RANK_COUNT];
    sketch_count_ranks(sketch, counts);
    return sketch_register_count(sketch) - counts[0];
}

bool sketch_is_empty(const struct sketch *sketch)
{
    return sketch_used(sketch) == 0;
}

uint32_t *sketch_list(const struct sketch *sketch, size_t *count)
{
    *count = sketch_used(sketch);
    /* An unused register is written too, to spare a branch, and the next one takes its place. */
    uint32_t *entries = memory_resize(NULL, *count + 1, sizeof *entries);
    if (has_registers(sketch)) {
        const uint8_t *registers = registers_of(sketch);
        const uint32_t end = sketch_register_count(sketch);
        for (uint32_t index = 0, listed = 0; index < end; index++) {
            entries[listed] = entry_make(index, registers[index]);
            listed += registers[index] != 0;
        }
    } else if (*count) {
        memcpy(entries, entries_of(sketch), *count * sizeof *entries);
    }
    return entries;
}
