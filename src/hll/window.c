#include <config.h>

#include "hll/window.h"

#include <stdlib.h>

#include "base/memory.h"
#include "hll/estimate.h"

struct window_slot {
    int64_t position;
    struct sketch sketch;
};

static void merge_into_slot(struct window *window, size_t slot, const struct sketch *source)
{
    struct sketch *sketch = &window->slots[slot].sketch;
    window->memory -= sketch_memory(sketch);
    sketch_merge(sketch, source);
    window->memory += sketch_memory(sketch);
}

static void drop_first(struct window *window)
{
    struct sketch *sketch = &window->slots[window->first++].sketch;
    window->memory -= sketch_memory(sketch);
    sketch_free(sketch);
}

/* Makes all that is left the older part. That happens once to each slot. */
static void age(struct window *window)
{
    window->count -= window->first;
    memmove(window->slots, window->slots + window->first, window->count * sizeof *window->slots);
    window->first = 0;
    window->first_newer = window->count;
    sketch_free(&window->newer_union);
    for (size_t slot = window->count; slot > 1; slot--)
        merge_into_slot(window, slot - 2, &window->slots[slot - 1].sketch);
}

static void slide(struct window *window, int64_t position, const struct sketch *sketch)
{
    while (window->first < window->count &&
           (uint64_t)(position - window->slots[window->first].position) >= window->length)
        drop_first(window);
    if (window->first > window->first_newer)
        age(window);

    window->slots =
        memory_grow(window->slots, &window->capacity, window->count + 1, sizeof *window->slots);
    window->slots[window->count] = (struct window_slot){.position = position};
    merge_into_slot(window, window->count++, sketch);
}

uint64_t window_advance(struct window *window, int64_t position, const struct sketch *sketch)
{
    if (window->length != WINDOW_ENDLESS)
        slide(window, position, sketch);
    sketch_merge(&window->newer_union, sketch);
    if (window->first == window->first_newer)
        return estimate_sketch(&window->newer_union);

    struct sketch whole = {0};
    sketch_merge(&whole, &window->slots[window->first].sketch);
    sketch_merge(&whole, &window->newer_union);
    const uint64_t estimate = estimate_sketch(&whole);
    sketch_free(&whole);
    return estimate;
}

void window_clear(struct window *window)
{
    while (window->first < window->count)
        drop_first(window);
    free(window->slots);
    sketch_free(&window->newer_union);
    *window = (struct window){.length = window->length};
}
