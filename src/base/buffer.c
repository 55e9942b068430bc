#include <config.h>

#include "base/buffer.h"

#include <stdlib.h>

#include "base/memory.h"

void buffer_grow(struct buffer *buffer, size_t room)
{
    buffer->data = memory_grow(buffer->data, &buffer->capacity, buffer->size + room, 1);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
