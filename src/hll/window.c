#include <config.h>

#include "hll/window.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    /* Up to this many slots, whole unions cost at most 1 MiB, and keep small sketches as lists. */
    FEW_SLOTS = 64
};

struct window_slot {
    int64_t position;

    /* In an older slot, this is the union of the older slots after it. If is_patch, it lists that
       union's ranks, 0 too, only for the registers that the slot's own sketch listed. */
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
        uint8_t *registers = sketch_registers(&window->older_union);
        for (size_t i = 0; i < sketch->entry_count; i++)
            registers[entry_index(sketch->entries[i])] = entry_rank(sketch->entries[i]);
    } else if (is_older) {
        sketch_free(&window->older_union);
        window->older_union = *sketch;
        *sketch = (struct sketch){0};
    }
    sketch_free(sketch);
}

/* Merges a listed sketch into the union, and leaves in the list the ranks that were there. */
static void age_to_patch(struct window *window, struct window_slot *slot)
{
    uint8_t *registers = sketch_registers(&window->older_union);
    for (size_t i = 0; i < slot->sketch.entry_count; i++) {
        uint32_t *entry = &slot->sketch.entries[i];
        const unsigned index = entry_index(*entry);
        const uint8_t before = registers[index];
        if (before < entry_rank(*entry))
            registers[index] = entry_rank(*entry);
        *entry = entry_make(index, before);
    }
    slot->is_patch = true;
}

/* Merges a sketch into the union, and leaves in its place the union as it was. */
static void age_to_union(struct window *window, struct window_slot *slot)
{
    struct sketch united = slot->sketch;
    window->memory += sketch_memory(&window->older_union) - sketch_memory(&united);
    sketch_unite(&united, &window->older_union);
    slot->sketch = window->older_union;
    window->older_union = united;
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
    for (size_t i = window->count; i > 0; i--) {
        struct window_slot *slot = &window->slots[i - 1];
        if (window->count <= FEW_SLOTS || slot->sketch.registers)
            age_to_union(window, slot);
        else
            age_to_patch(window, slot);
    }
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
    struct window_slot *slot = &window->slots[window->count++];
    *slot = (struct window_slot){.position = position};
    sketch_unite(&slot->sketch, sketch);
    window->memory += sketch_memory(&slot->sketch);
}

bool window_advance(struct window *window, int64_t position, const struct sketch *sketch,
                    struct estimate *estimate, struct error *error)
{
    (void)error;
    if (window->length != WINDOW_ENDLESS)
        slide(window, position, sketch);
    sketch_unite(&window->newer_union, sketch);
    if (window->first == window->first_newer) {
        *estimate = estimate_sketch(&window->newer_union);
        return true;
    }

    struct sketch whole = {0};
    sketch_unite(&whole, &window->older_union);
    sketch_unite(&whole, &window->newer_union);
    *estimate = estimate_sketch(&whole);
    sketch_free(&whole);
    return true;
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
