#include <config.h>

#include "hll/window.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "hll/sketch_patch.h"

enum {
    /* Up to this many slots, whole unions of PRECISION_MIN cost at most 1 MiB, and keep small
       sketches as lists. */
    FEW_SLOTS = 64,

    /* A tally then takes about half a MiB. */
    TALLIED_MAX = 16 * 1024,
    REPLAYED_MAX = 1024,
};

struct tallied {
    int64_t position;
    uint32_t entry;
    uint8_t covered; /* in the older part, the register's rank from the entries after this one */
};

/* The same two parts for lists of one tag, entry by entry. It keeps the number of registers at
   each rank up to date, so a step costs only as much as what comes and goes. */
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

struct window_slot {
    int64_t position;

    /* In an older slot, this is the union of the older slots after it, unless there is a patch
       that restores that union. */
    struct sketch sketch;
    struct sketch_patch *patch;
};

static size_t slot_memory(const struct window_slot *slot)
{
    return slot->patch ? sketch_patch_memory(slot->patch) : sketch_memory(&slot->sketch);
}

static void free_slot(struct window_slot *slot)
{
    if (slot->patch)
        sketch_patch_free(slot->patch);
    free(slot->patch);
    sketch_free(&slot->sketch);
}

static size_t count_in_newer(const struct window *window, struct hash_set set)
{
    const struct hash_set newer = sketch_hashes_if_held(&window->newer_union);
    return hash_set_count_shared(&set, &newer, &(struct hash_set){0});
}

static void drop_first(struct window *window)
{
    const bool is_older = window->first < window->first_newer;
    struct window_slot *slot = &window->slots[window->first++];
    window->memory -= slot_memory(slot);
    if (slot->patch) {
        sketch_apply_patch(&window->older_union, slot->patch);
        window->shared -= count_in_newer(window, slot->patch->hashes);
    } else if (is_older) {
        sketch_free(&window->older_union);
        window->older_union = slot->sketch;
        slot->sketch = (struct sketch){0};
        window->shared = count_in_newer(window, sketch_hashes_if_held(&window->older_union));
    }
    free_slot(slot);
}

/* Merges the slot's sketch into the older union, and leaves in the slot what undoes that. */
static void age_slot(struct window *window, struct window_slot *slot)
{
    struct sketch *older = &window->older_union;
    struct sketch_patch patch;
    window->memory -= slot_memory(slot);
    if ((window->count > FEW_SLOTS || sketch_precision(older) > PRECISION_MIN) &&
        sketch_merge_with_patch(older, &slot->sketch, &patch)) {
        slot->patch = memcpy(memory_dense(1, sizeof patch), &patch, sizeof patch);
        sketch_free(&slot->sketch);
    } else {
        const struct sketch before = *older;
        sketch_merge(&slot->sketch, &before);
        *older = slot->sketch;
        slot->sketch = before;
    }
    window->memory += slot_memory(slot);
}

/* Makes all that is left the older part. That happens once to each slot, and in a long window
   takes no more memory than the slot had. */
static void age(struct window *window)
{
    window->count -= window->first;
    memmove(window->slots, window->slots + window->first, window->count * sizeof *window->slots);
    window->first = 0;
    window->first_newer = window->count;
    sketch_free(&window->older_union);
    sketch_free(&window->newer_union);
    window->shared = 0;
    for (size_t i = window->count; i > 0; i--)
        age_slot(window, &window->slots[i - 1]);
}

static bool has_left(const struct window *window, int64_t position, int64_t end)
{
    return window->length != WINDOW_ENDLESS && (uint64_t)(end - position) >= window->length;
}

static void slide(struct window *window, int64_t position, const struct sketch *sketch)
{
    assert(window->count == 0 || position >= window->slots[window->count - 1].position);
    while (window->first < window->count &&
           has_left(window, window->slots[window->first].position, position))
        drop_first(window);
    if (window->first > window->first_newer)
        age(window);

    window->slots =
        memory_grow(window->slots, &window->capacity, window->count + 1, sizeof *window->slots);
    struct window_slot *slot = &window->slots[window->count++];
    *slot = (struct window_slot){.position = position};
    sketch_merge(&slot->sketch, sketch);
    window->memory += slot_memory(slot);
}

static void add_slot(struct window *window, int64_t position, const struct sketch *sketch)
{
    if (window->length != WINDOW_ENDLESS)
        slide(window, position, sketch);
    if (sketch_holds_hashes(&window->older_union) && sketch_holds_hashes(sketch)) {
        const struct hash_set added = sketch_hashes(sketch);
        const struct hash_set older = sketch_hashes(&window->older_union);
        const struct hash_set newer = sketch_hashes_if_held(&window->newer_union);
        window->shared += hash_set_count_shared(&added, &older, &newer);
    }
    sketch_merge(&window->newer_union, sketch);
}

static uint8_t higher(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

/* Sets a register of one part, whose rank in the other part is given. */
static void tally_set(struct window_tally *tally, uint8_t *held, uint8_t rank, uint8_t other)
{
    tally->counts[higher(*held, other)]--;
    tally->counts[higher(rank, other)]++;
    *held = rank;
}

static void tally_age(struct window_tally *tally)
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

static void tally_slide(const struct window *window, int64_t position)
{
    struct window_tally *tally = window->tally;
    while (tally->first < tally->count &&
           has_left(window, tally->items[tally->first].position, position)) {
        if (tally->first == tally->first_newer)
            tally_age(tally);
        const struct tallied item = tally->items[tally->first++];
        const unsigned index = entry_index(item.entry);
        tally_set(tally, &tally->older[index], item.covered, tally->newer[index]);
    }
}

/* Returns false, and adds nothing, if the sketch does not suit the tally. */
static bool tally_add(struct window_tally *tally, int64_t position, const struct sketch *sketch)
{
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
        tally_set(tally, &tally->newer[index], higher(tally->newer[index], entry_rank(entries[i])),
                  tally->older[index]);
    }
    return true;
}

static void tally_clear(struct window_tally *tally)
{
    for (size_t i = tally->first; i < tally->count; i++) {
        const unsigned index = entry_index(tally->items[i].entry);
        tally->older[index] = tally->newer[index] = 0;
    }
    tally->first = tally->first_newer = tally->count = 0;
    memset(tally->counts, 0, sizeof tally->counts);
    tally->counts[0] = SKETCH_ENTRIES_MAX;
}

/* Gives the slots what the tally holds, as runs of rising entries at one position. */
static void outgrow_tally(struct window *window)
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
        add_slot(window, position, &run);
    }
    window->has_outgrown = true;
}

void window_add(struct window *window, int64_t position, const struct sketch *sketch)
{
    if (!window->tally) {
        window->tally = memory_zeroed(1, sizeof *window->tally);
        tally_clear(window->tally);
    }
    if (!window->has_outgrown) {
        tally_slide(window, position);
        if (tally_add(window->tally, position, sketch))
            return;
        outgrow_tally(window);
    }
    add_slot(window, position, sketch);
}

struct estimate window_estimate(const struct window *window, const struct tag **tag)
{
    const struct window_tally *tally = window->tally;
    if (tally && !window->has_outgrown) {
        const uint32_t used = SKETCH_ENTRIES_MAX - tally->counts[0];
        *tag = used ? tally->tag : NULL;
        return used <= ESTIMATE_FEW ? estimate_few(used, PRECISION_MIN)
                                    : estimate_ranks(tally->counts, PRECISION_MIN);
    }
    const struct sketch *older = &window->older_union;
    const struct sketch *newer = &window->newer_union;
    const struct sketch_description united = sketch_describe_union(older, newer);
    *tag = united.tag;
    if (sketch_is_empty(older))
        return estimate_sketch(newer);
    if (sketch_is_empty(newer))
        return estimate_sketch(older);
    if (sketch_holds_hashes(older) && sketch_holds_hashes(newer)) {
        const uint64_t count =
            (uint64_t)sketch_hashes(older).count + sketch_hashes(newer).count - window->shared;
        if (count <= hash_limit(united.precision))
            return estimate_exact(count);
    }
    struct sketch both = {0};
    sketch_merge(&both, older);
    sketch_merge(&both, newer);
    const struct estimate estimate = estimate_sketch(&both);
    sketch_free(&both);
    return estimate;
}

void window_clear(struct window *window)
{
    for (size_t i = window->first; i < window->count; i++)
        free_slot(&window->slots[i]);
    free(window->slots);
    sketch_free(&window->older_union);
    sketch_free(&window->newer_union);
    if (window->tally)
        tally_clear(window->tally);
    *window = (struct window){.length = window->length, .tally = window->tally};
}

void window_free(struct window *window)
{
    window_clear(window);
    if (window->tally)
        free(window->tally->items);
    free(window->tally);
    window->tally = NULL;
}
