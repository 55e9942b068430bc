/* A thread's piece of an input: first a block of bytes as read, then whole records. */
#ifndef PFCLI_INPUT_CHUNK_H
#define PFCLI_INPUT_CHUNK_H

#include <stdlib.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/span.h"

enum {
    /* A block stays in the L2 cache between the read and the scan. */
    CHUNK_BLOCK_SIZE = 256 * 1024,
    /* The end of the block before is copied to just in front of it, if it fits. */
    CHUNK_HEADROOM = 32 * 1024,
};

enum chunk_ending {
    CHUNK_GOES_ON,
    CHUNK_ENDS,     /* the input, and with it a last record that has no line end */
    CHUNK_CUTS_OFF, /* the input, in what may be the middle of a record */
};

struct chunk {
    uint8_t *block;
    size_t filled;
    bool has_nul;
    enum chunk_ending ending;

    uint64_t number;    /* within its input */
    uint64_t offset;    /* where to read the block, if `is_positioned` */
    bool is_positioned; /* other threads read other blocks of the file meanwhile */
    size_t file_bytes;  /* how much of the file it took */

    struct text text;    /* ends with a line end, and is padded; may be empty */
    struct buffer notes; /* what its scan must know, such as the #Fields: line that holds */
    size_t binary_count; /* lines with binary data, which were emptied */
    size_t binary_start; /* where in the text the first of them was */
    bool precedes_noise; /* a binary file follows the text, and nothing more will be given */
    struct buffer large; /* holds the text instead when a record outgrew the headroom */
};

static inline struct chunk *chunk_new(void)
{
    struct chunk *chunk = memory_zeroed(1, sizeof *chunk);
    /* The extra byte is for a missing last line end. */
    uint8_t *memory = memory_aligned(CHUNK_HEADROOM + CHUNK_BLOCK_SIZE + 1 + TEXT_PADDING);
    chunk->block = memory + CHUNK_HEADROOM;
    return chunk;
}

/* Readies a chunk for another block, once input_discard() has freed any long record. */
static inline void chunk_clear(struct chunk *chunk)
{
    buffer_free(&chunk->notes);
    *chunk = (struct chunk){.block = chunk->block};
}

static inline void chunk_free(struct chunk *chunk)
{
    buffer_free(&chunk->large);
    buffer_free(&chunk->notes);
    free(chunk->block - CHUNK_HEADROOM);
    free(chunk);
}

#endif
