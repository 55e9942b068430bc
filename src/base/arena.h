/* Room for many short texts that stay in place until all are dropped together. Each is padded. */
#ifndef PFCLI_BASE_ARENA_H
#define PFCLI_BASE_ARENA_H

#include "base/span.h"

/* All zero is an empty arena. */
struct arena {
    uint8_t *next;
    size_t left;
    struct arena_block *blocks; /* the newest first */
};

void arena_grow(struct arena *arena, size_t size);

/* Drops all texts, and keeps a little memory for the next ones. */
void arena_clear(struct arena *arena);
void arena_free(struct arena *arena);

/* Returns where a text of up to that size can be written. It stays only if arena_keep() follows. */
static inline uint8_t *arena_reserve(struct arena *arena, size_t size)
{
    if (arena->left <= size)
        arena_grow(arena, size);
    return arena->next;
}

static inline struct text arena_keep(struct arena *arena, size_t size)
{
    const struct text kept = {arena->next, size};
    arena->next += size;
    arena->left -= size;
    return kept;
}

static inline struct text arena_copy(struct arena *arena, struct text text)
{
    uint8_t *copy = arena_reserve(arena, text.size);
    if (text.size)
        memcpy(copy, text.data, text.size);
    return arena_keep(arena, text.size);
}

#endif
