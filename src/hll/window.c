#include <config.h>

#include "hll/window.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    /* Up to this many slots, whole unions cost at most 1 MiB, and keep small sketches as lists. */
    FEW_SLOTS = 64
};

struct window_slot {
    int64_t position;

    /* In an older slot, this is the union of the older slots after it. If is_patch, it is the
       patch that restores that union. */
    struct sketch sketch;
    bool is_patch;
};

static void drop_first(struct window *window)
{
    const bool is_older = window->first < window->first_newer;
    struct window_slot *slot = &window->slots[window->first++];
    struct sketch *sketch = &slot->sketch;
    window->memory -= sketch_memory(sketch);
    if (slot->is_patch) {
        sketch_apply_patch(&window->older_union, sketch);
    } else if (is_older) {
        sketch_free(&window->older_union);
        window->older_union = *sketch;
        *sketch = (struct sketch){0};
    }
    sketch_free(sketch);
}

/* Merges the slot's sketch into the older union, and leaves in the slot what undoes that. */
static bool age_slot(struct window *window, struct window_slot *slot, struct error *error)
{
    slot->is_patch = window->count > FEW_SLOTS && sketch_can_become_patch(&slot->sketch);
    if (slot->is_patch)
        return sketch_merge_to_patch(&window->older_union, &slot->sketch, error);

    const struct sketch before = window->older_union;
    window->memory += sketch_memory(&before) - sketch_memory(&slot->sketch);
    if (!sketch_merge(&slot->sketch, &before, error))
        return false;
    window->older_union = slot->sketch;
    slot->sketch = before;
    return true;
}

/* Makes all that is left the older part. That happens once to each slot, and in a long window
   takes no more memory than the slot had. */
static bool age(struct window *window, struct error *error)
{
    window->count -= window->first;
    memmove(window->slots, window->slots + window->first, window->count * sizeof *window->slots);
    window->first = 0;
    window->first_newer = window->count;
    sketch_free(&window->older_union);
    sketch_free(&window->newer_union);
    for (size_t i = window->count; i > 0; i--)
        if (!age_slot(window, &window->slots[i - 1], error))
            return false;
    return true;
}

static bool slide(struct window *window, int64_t position, const struct sketch *sketch,
                  struct error *error)
{
    assert(window->count == 0 || position >= window->slots[window->count - 1].position);
    while (window->first < window->count &&
           (uint64_t)(position - window->slots[window->first].position) >= window->length)
        drop_first(window);
    if (window->first > window->first_newer && !age(window, error))
        return false;

    window->slots =
        memory_grow(window->slots, &window->capacity, window->count + 1, sizeof *window->slots);
    struct window_slot *slot = &window->slots[window->count++];
    *slot = (struct window_slot){.position = position};
    const bool copied = sketch_merge(&slot->sketch, sketch, error);
    window->memory += sketch_memory(&slot->sketch);
    return copied;
}

bool window_advance(struct window *window, int64_t position, const struct sketch *sketch,
                    struct estimate *estimate, struct error *error)
{
    if (window->length != WINDOW_ENDLESS && !slide(window, position, sketch, error))
        return false;
    if (!sketch_merge(&window->newer_union, sketch, error))
        return false;
    if (window->first == window->first_newer) {
        *estimate = estimate_sketch(&window->newer_union);
        return true;
    }

    struct sketch whole = {0};
    const bool united = sketch_merge(&whole, &window->older_union, error) &&
                        sketch_merge(&whole, &window->newer_union, error);
    *estimate = estimate_sketch(&whole);
    sketch_free(&whole);
    return united;
}

void window_clear(struct window *window)
{
    for (size_t i = window->first; i < window->count; i++)
        sketch_free(&window->slots[i].sketch);
    free(window->slots);
    sketch_free(&window->older_union);
    sketch_free(&window->newer_union);
    *window = (struct window){.length = window->length};
}
