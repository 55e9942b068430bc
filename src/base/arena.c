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

void arena_clear(struct arena *arena)
{
    struct arena_block *block = arena->blocks;
    while (block && (block->older || block->size > USUAL_SIZE)) {
        struct arena_block *older = block->older;
        free(block);
        block = older;
    }
    *arena = (struct arena){0};
    if (block)
        start_block(arena, block);
}

void arena_free(struct arena *arena)
{
    arena_clear(arena);
    free(arena->blocks);
    *arena = (struct arena){0};
}
