#include <config.h>

#include "hll/window.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "hll/window_tally.h"

enum {
    /* Up to this many slots, whole unions of PRECISION_MIN cost at most 1 MiB, and keep small
       sketches as lists. */
    FEW_SLOTS = 64,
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

static void slide(struct window *window, int64_t position, const struct sketch *sketch)
{
    assert(window->count == 0 || position >= window->slots[window->count - 1].position);
    while (window->first < window->count &&
           window_has_left(window, window->slots[window->first].position, position))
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

void window_add(struct window *window, int64_t position, const struct sketch *sketch)
{
    if (!window->tally)
        window->tally = window_tally_new();
    if (!window->has_outgrown) {
        if (window_tally_add(window, position, sketch))
            return;
        window_tally_replay(window, add_slot);
        window->has_outgrown = true;
    }
    add_slot(window, position, sketch);
}

struct estimate window_estimate(const struct window *window, const struct tag **tag)
{
    if (window->tally && !window->has_outgrown)
        return window_tally_estimate(window->tally, tag);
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
        window_tally_clear(window->tally);
    *window = (struct window){.length = window->length, .tally = window->tally};
}

void window_free(struct window *window)
{
    window_clear(window);
    window_tally_free(window->tally);
    window->tally = NULL;
}
