/* Raising the registers of a sketch that lists them. */
#include <config.h>

#include <stdlib.h>

#include "hll/sketch_forms.h"

enum {
    SHORTEST_LIST = 6,

    /* A list of this length still inserts quickly, and takes a quarter of the memory of the
       fewest registers. */
    LONGEST_LIST = 1024,

    /* Inserting an entry takes about as long as passing this many in a merge. */
    INSERTION_COST = 16,

    /* Whatever it is given, sketch_unite_list() takes as long as passing this many. */
    UNITING_COST = 64,
};

_Static_assert(LONGEST_LIST <= UINT16_MAX, "a sketch counts its entries in 16 bits");

static uint32_t *list_of(struct sketch *sketch)
{
    return (uint32_t *)sketch_entries(sketch);
}

/* Returns where the register's entry is or would go. */
static size_t find_entry(const struct sketch *sketch, unsigned index)
{
    const uint32_t *entries = sketch_entries(sketch);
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

uint8_t sketch_rank_at(const struct sketch *sketch, unsigned index)
{
    if (sketch_has_registers(sketch))
        return sketch_registers(sketch)[index];
    const size_t at = find_entry(sketch, index);
    const uint32_t entry = at < sketch->entry_count ? sketch_entries(sketch)[at] : 0;
    return entry_index(entry) == index ? entry_rank(entry) : 0;
}

static size_t next_capacity(size_t capacity)
{
    return capacity ? 2 * capacity : SHORTEST_LIST;
}

static void reserve_entries(struct sketch *sketch, size_t count)
{
    assert(count <= LONGEST_LIST);
    if (count <= sketch->entry_capacity || count <= COUNT_OF(sketch->own_entries))
        return;
    const size_t doubled = next_capacity(sketch->entry_capacity);
    const size_t capacity = min_size(count > doubled ? count : doubled, LONGEST_LIST);
    /* realloc() would always lock the heap of whichever thread grew the list last. */
    void *entries = memory_dense(capacity, sizeof(uint32_t));
    memcpy(entries, sketch_entries(sketch), sketch->entry_count * sizeof(uint32_t));
    if (sketch->entry_capacity)
        free(sketch->data);
    sketch->data = entries;
    sketch->entry_capacity = (uint16_t)capacity;
}

void sketch_raise_listed(struct sketch *sketch, uint32_t entry)
{
    const size_t at = find_entry(sketch, entry_index(entry));
    const size_t count = sketch->entry_count;
    if (at < count && entry_index(sketch_entries(sketch)[at]) == entry_index(entry)) {
        if (sketch_entries(sketch)[at] < entry)
            list_of(sketch)[at] = entry;
        return;
    }
    if (count == LONGEST_LIST) {
        sketch_switch_to_registers(sketch)[entry_index(entry)] = entry_rank(entry);
        return;
    }
    reserve_entries(sketch, count + 1);
    if (at < count)
        memmove(list_of(sketch) + at + 1, sketch_entries(sketch) + at, (count - at) * sizeof entry);
    list_of(sketch)[at] = entry;
    sketch->entry_count++;
}

static bool is_uniting_faster(const struct sketch *sketch, size_t count)
{
    return count * INSERTION_COST > (size_t)sketch->entry_count + UNITING_COST;
}

static void store_list(struct sketch *sketch, const uint32_t *entries, size_t count)
{
    reserve_entries(sketch, count);
    memcpy(list_of(sketch), entries, count * sizeof *entries);
    sketch->entry_count = (uint16_t)count;
}

/* Only a sketch of PRECISION_MIN is a list. */
static uint32_t entry_of(uint64_t hash)
{
    return entry_make(hash_index(hash, PRECISION_MIN), hash_rank(hash, PRECISION_MIN));
}

static void add_together(struct sketch *sketch, const uint64_t *hashes, size_t count)
{
    uint32_t entries[LONGEST_LIST];
    uint32_t united[2 * LONGEST_LIST];
    assert(count > 0 && count <= LONGEST_LIST);
    for (size_t i = 0; i < count; i++)
        entries[i] = entry_of(hashes[i]);
    const size_t length = KERNEL(sketch_unite_list)(united, sketch_entries(sketch),
                                                    sketch->entry_count, entries, count);
    if (length > LONGEST_LIST) {
        registers_raise(sketch_switch_to_registers(sketch), entries, count);
        return;
    }
    /* The capacity ends where it would if they had come one by one. */
    size_t capacity = sketch->entry_capacity;
    while (capacity < length && length > COUNT_OF(sketch->own_entries))
        capacity = next_capacity(capacity);
    reserve_entries(sketch, min_size(capacity, LONGEST_LIST));
    store_list(sketch, united, length);
}

size_t sketch_add_to_list(struct sketch *sketch, const uint64_t *hashes, size_t count)
{
    size_t done = 0;
    while (done < count && sketch->form == SKETCH_LIST) {
        const size_t step = min_size(count - done, LONGEST_LIST);
        if (is_uniting_faster(sketch, step)) {
            add_together(sketch, hashes + done, step);
            done += step;
        } else {
            sketch_raise_listed(sketch, entry_of(hashes[done++]));
        }
    }
    return done;
}

static void raise_list(struct sketch *sketch, const uint32_t *entries, size_t count)
{
    uint32_t united[2 * LONGEST_LIST];
    const size_t length = KERNEL(sketch_unite_list)(united, sketch_entries(sketch),
                                                    sketch->entry_count, entries, count);
    if (length > LONGEST_LIST)
        registers_raise(sketch_switch_to_registers(sketch), entries, count);
    else
        store_list(sketch, united, length);
}

void sketch_raise_all(struct sketch *sketch, const uint32_t *entries, size_t count)
{
    assert(count == 0 || entry_index(entries[count - 1]) < sketch_register_count(sketch));
    if (sketch->form != SKETCH_LIST || count > LONGEST_LIST)
        registers_raise(sketch_switch_to_registers(sketch), entries, count);
    else if (sketch->entry_count == 0 && count > 0)
        store_list(sketch, entries, count);
    else if (is_uniting_faster(sketch, count))
        raise_list(sketch, entries, count);
    else
        for (size_t i = 0; i < count; i++)
            sketch_raise(sketch, entry_index(entries[i]), entry_rank(entries[i]));
}
