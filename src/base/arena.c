#include <config.h>

#include "base/arena.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    USUAL_SIZE = 32 * 1024
};

struct arena_block {
    struct arena_block *older;
    size_t size;
    uint8_t bytes[];
};

static void start_block(struct arena *arena, struct arena_block *block)
{
    *arena = (struct arena){block->bytes, block->size, block};
}

void arena_grow(struct arena *arena, size_t size)
{
    size = size < USUAL_SIZE ? USUAL_SIZE : size + 1;
    struct arena_block *block = memory_aligned(sizeof *block + size + TEXT_PADDING);
    *block = (struct arena_block){arena->blocks, size};
    start_block(arena, block);
}

static void free_from(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void arena_clear(struct arena *arena)
{
    struct arena_block *newest = arena->blocks;
    if (!newest || newest->size > USUAL_SIZE) {
        arena_free(arena);
        return;
    }
    free_from(newest->older);
    newest->older = NULL;
    start_block(arena, newest);
}

void arena_free(struct arena *arena)
{
    free_from(arena->blocks);
    *arena = (struct arena){0};
}
