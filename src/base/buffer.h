/* Bytes that grow. All zero is an empty buffer; set size to 0 to reuse one. */
#ifndef PFCLI_BASE_BUFFER_H
#define PFCLI_BASE_BUFFER_H

#include "base/span.h"
#include "base/text.h"

struct buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t room);
void buffer_free(struct buffer *buffer);

/* Makes room for that many more bytes and returns where they go. The caller adds to size. */
static inline uint8_t *buffer_reserve(struct buffer *buffer, size_t room)
{
    if (!buffer->data || buffer->capacity - buffer->size < room)
        buffer_grow(buffer, room);
    return buffer->data + buffer->size;
}

static inline void buffer_append(struct buffer *buffer, struct text text)
{
    uint8_t *end = buffer_reserve(buffer, text.size);
    if (text.size)
        memcpy(end, text.data, text.size);
    buffer->size += text.size;
}

static inline void buffer_push(struct buffer *buffer, uint8_t byte)
{
    *buffer_reserve(buffer, 1) = byte;
    buffer->size++;
}

static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){buffer->data, buffer->size};
}

/* The content as padded text, valid until the buffer changes. */
static inline struct text buffer_padded(struct buffer *buffer)
{
    memset(buffer_reserve(buffer, TEXT_PADDING), 0, TEXT_PADDING);
    return buffer_text(buffer);
}

/* The content as a C string, valid until the buffer changes. */
static inline char *buffer_string(struct buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return (char *)buffer->data;
}

#endif
