#include <config.h>

#include "input/chunk.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/span.h"

struct chunk *chunk_new(void)
{
    struct chunk *chunk = memory_zeroed(1, sizeof *chunk);
    /* The extra byte is for a missing last line end. */
    uint8_t *memory = memory_aligned(CHUNK_HEADROOM + CHUNK_BLOCK_SIZE + 1 + TEXT_PADDING);
    chunk->block = memory + CHUNK_HEADROOM;
    return chunk;
}

void chunk_free(struct chunk *chunk)
{
    buffer_free(&chunk->large);
    buffer_free(&chunk->notes);
    free(chunk->block - CHUNK_HEADROOM);
    free(chunk);
}
