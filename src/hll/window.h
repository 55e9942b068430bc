/* The union of the latest sketches of a series, for a few merges each however long the window. */
#ifndef PFCLI_HLL_WINDOW_H
#define PFCLI_HLL_WINDOW_H

#include "hll/estimate.h"

/* The length of a window that nothing leaves, and that therefore keeps only the union. */
#define WINDOW_ENDLESS SIZE_MAX

/* Set the length, from 1, and leave the rest zero. */
struct window {
    size_t length;
    size_t memory; /* of the sketches that it holds */

    /* A union cannot forget, so there are two parts, each with its union. A newer slot holds its
       own sketch. An older one holds what takes its sketch out of the older union again. */
    struct window_slot *slots;
    size_t capacity;
    size_t first;
    size_t first_newer;
    size_t count;
    struct sketch older_union;
    struct sketch newer_union;

    /* While both unions hold hashes, how many they have in common. That gives the count without
       uniting them, which would take as long as the window is wide. */
    size_t shared;

    /* While the sketches of a series are small, this holds them in place of all the above. */
    struct window_tally *tally;
    bool has_outgrown;
};

/* Whether a position is outside the window that ends at `end`. */
static inline bool window_has_left(const struct window *window, int64_t position, int64_t end)
{
    return window->length != WINDOW_ENDLESS && (uint64_t)(end - position) >= window->length;
}

/* Moves the window to end at the position, and adds a sketch there. Positions may skip and repeat,
   but not fall. */
void window_add(struct window *window, int64_t position, const struct sketch *sketch);

/* Estimates the union of the sketches at the last `length` positions, and gives its tag. */
struct estimate window_estimate(const struct window *window, const struct tag **tag);

/* Leaves the window ready for another series. */
void window_clear(struct window *window);
void window_free(struct window *window);

#endif
