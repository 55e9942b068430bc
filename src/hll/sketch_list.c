/* Raising the registers of a sketch that lists them. */
#include <config.h>

#include "hll/sketch_forms.h"

enum {
    SHORTEST_LIST = 6,

    /* A list of this length still inserts quickly, and takes a quarter of the memory of the
       fewest registers. */
    LONGEST_LIST = 1024,

    /* Inserting an entry takes about as long as passing this many in a merge. */
    INSERTION_COST = 16,
};

_Static_assert(LONGEST_LIST <= UINT16_MAX, "a sketch counts its entries in 16 bits");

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

void sketch_raise_listed(struct sketch *sketch, uint32_t entry)
{
    const size_t at = find_entry(sketch, entry_index(entry));
    const size_t count = sketch->entry_count;
    if (at < count && entry_index(entries_of(sketch)[at]) == entry_index(entry)) {
        if (entries_of(sketch)[at] < entry)
            entries_of(sketch)[at] = entry;
        return;
    }
    if (count == LONGEST_LIST) {
        sketch_switch_to_registers(sketch)[entry_index(entry)] = entry_rank(entry);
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
        raise_registers(sketch_switch_to_registers(sketch), entries, count);
        return;
    }
    reserve_entries(sketch, length);
    memcpy(entries_of(sketch), united, length * sizeof *united);
    sketch->entry_count = (uint16_t)length;
}

void sketch_raise_all(struct sketch *sketch, const uint32_t *entries, size_t count)
{
    assert(count == 0 || entry_index(entries[count - 1]) < sketch_register_count(sketch));
    if (sketch->form != SKETCH_LIST || count > LONGEST_LIST)
        raise_registers(sketch_switch_to_registers(sketch), entries, count);
    else if (count * INSERTION_COST > sketch->entry_count)
        raise_list(sketch, entries, count);
    else
        for (size_t i = 0; i < count; i++)
            raise_one(sketch, entry_index(entries[i]), entry_rank(entries[i]));
}
