#include <config.h>

#include "hll/window_tally.h"

#include <stdlib.h>

enum {
    /* A tally then takes about half a MiB. */
    TALLIED_MAX = 16 * 1024,
    REPLAYED_MAX = 1024,
};

struct tallied {
    int64_t position;
    uint32_t entry;
    uint8_t covered; /* in the older part, the register's rank from the entries after this one */
};

struct window_tally {
    uint8_t older[SKETCH_ENTRIES_MAX];
    uint8_t newer[SKETCH_ENTRIES_MAX];
    uint32_t counts[RANK_COUNT];
    const struct tag *tag;
    struct tallied *items;
    size_t capacity;
    size_t first;
    size_t first_newer;
    size_t count;
};

static uint8_t higher(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

/* Sets a register of one part, whose rank in the other part is given. */
static void set_rank(struct window_tally *tally, uint8_t *held, uint8_t rank, uint8_t other)
{
    tally->counts[higher(*held, other)]--;
    tally->counts[higher(rank, other)]++;
    *held = rank;
}

static void age(struct window_tally *tally)
{
    struct tallied *items = tally->items;
    tally->first_newer = tally->count -= tally->first;
    memmove(items, items + tally->first, tally->count * sizeof *items);
    tally->first = 0;
    for (size_t i = tally->count; i--;) {
        const unsigned index = entry_index(items[i].entry);
        items[i].covered = tally->older[index];
        tally->older[index] = higher(items[i].covered, entry_rank(items[i].entry));
        tally->newer[index] = 0;
    }
}

static void slide(const struct window *window, int64_t position)
{
    struct window_tally *tally = window->tally;
    while (tally->first < tally->count &&
           window_has_left(window, tally->items[tally->first].position, position)) {
        if (tally->first == tally->first_newer)
            age(tally);
        const struct tallied item = tally->items[tally->first++];
        const unsigned index = entry_index(item.entry);
        set_rank(tally, &tally->older[index], item.covered, tally->newer[index]);
    }
}

bool window_tally_add(struct window *window, int64_t position, const struct sketch *sketch)
{
    struct window_tally *tally = window->tally;
    slide(window, position);
    const size_t held = tally->count - tally->first;
    const size_t count = sketch_used_if_known(sketch);
    const struct tag *tag = sketch_description(sketch).tag;
    if (count == 0)
        return true;
    if (count > TALLIED_MAX - held || (held && tag != tally->tag))
        return false;
    tally->tag = tag;
    tally->items =
        memory_grow(tally->items, &tally->capacity, tally->count + count, sizeof *tally->items);
    struct tallied *items = tally->items + tally->count;
    tally->count += count;
    const uint32_t *entries = sketch_entries(sketch);
    for (size_t i = 0; i < count; i++) {
        const unsigned index = entry_index(entries[i]);
        items[i] = (struct tallied){position, .entry = entries[i]};
        set_rank(tally, &tally->newer[index], higher(tally->newer[index], entry_rank(entries[i])),
                 tally->older[index]);
    }
    return true;
}

void window_tally_clear(struct window_tally *tally)
{
    for (size_t i = tally->first; i < tally->count; i++) {
        const unsigned index = entry_index(tally->items[i].entry);
        tally->older[index] = tally->newer[index] = 0;
    }
    tally->first = tally->first_newer = tally->count = 0;
    memset(tally->counts, 0, sizeof tally->counts);
    tally->counts[0] = SKETCH_ENTRIES_MAX;
}

struct window_tally *window_tally_new(void)
{
    struct window_tally *tally = memory_zeroed(1, sizeof *tally);
    window_tally_clear(tally);
    return tally;
}

void window_tally_free(struct window_tally *tally)
{
    if (tally)
        free(tally->items);
    free(tally);
}

void window_tally_replay(struct window *window,
                         void (*add)(struct window *, int64_t position, const struct sketch *))
{
    const struct window_tally *tally = window->tally;
    for (size_t i = tally->first; i < tally->count;) {
        const int64_t position = tally->items[i].position;
        uint32_t entries[REPLAYED_MAX];
        size_t count = 0;
        do
            entries[count++] = tally->items[i++].entry;
        while (i < tally->count && count < REPLAYED_MAX && tally->items[i].position == position &&
               entry_index(tally->items[i].entry) > entry_index(entries[count - 1]));
        const struct sketch run = sketch_of_entries(entries, count, tally->tag);
        add(window, position, &run);
    }
}

struct estimate window_tally_estimate(const struct window_tally *tally, const struct tag **tag)
{
    *tag = tally->counts[0] < SKETCH_ENTRIES_MAX ? tally->tag : NULL;
    return estimate_ranks_quickly(tally->counts, PRECISION_MIN);
}
