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
    FEW_SLOTS = 64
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

static void drop_first(struct window *window)
{
    const bool is_older = window->first < window->first_newer;
    struct window_slot *slot = &window->slots[window->first++];
    window->memory -= slot_memory(slot);
    if (slot->patch) {
        sketch_apply_patch(&window->older_union, slot->patch);
    } else if (is_older) {
        sketch_free(&window->older_union);
        window->older_union = slot->sketch;
        slot->sketch = (struct sketch){0};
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
    for (size_t i = window->count; i > 0; i--)
        age_slot(window, &window->slots[i - 1]);
}

static void slide(struct window *window, int64_t position, const struct sketch *sketch)
{
    assert(window->count == 0 || position >= window->slots[window->count - 1].position);
    while (window->first < window->count &&
           (uint64_t)(position - window->slots[window->first].position) >= window->length)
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

void window_add(struct window *window, int64_t position, const struct sketch *sketch)
{
    if (window->length != WINDOW_ENDLESS)
        slide(window, position, sketch);
    sketch_merge(&window->newer_union, sketch);
}

struct estimate window_estimate(const struct window *window, const struct origin **origin)
{
    struct sketch both = {0};
    const struct sketch *whole = &window->newer_union;
    if (window->first != window->first_newer) {
        sketch_merge(&both, &window->older_union);
        sketch_merge(&both, &window->newer_union);
        whole = &both;
    }
    const struct estimate estimate = estimate_sketch(whole);
    *origin = sketch_description(whole).origin;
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
    *window = (struct window){.length = window->length};
}
