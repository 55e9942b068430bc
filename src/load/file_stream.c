#include <config.h>

#include "load/file_stream.h"

#include <errno.h>

#include "files/io.h"

/* A block of this size is still in the cache when it is decoded. */
enum {
    READ_SIZE = 120 * 1024
};

static bool fill(const struct file_stream *file, size_t size)
{
    if (!file->end)
        return io_fill(file->descriptor, file->block, size);
    const uint64_t start = file->stream.cursor.offset;
    const uint64_t left = file->end - start;
    return io_fill_from(file->descriptor, file->block, left < size ? (size_t)left : size, start);
}

bool file_stream_feed(struct file_stream *file, struct error *error)
{
    struct buffer *block = file->block;
    const struct text unread = file->stream.cursor.rest;
    if (unread.size && unread.data != block->data)
        memmove(block->data, unread.data, unread.size);
    block->size = unread.size;
    /* The stream searches a long line from its start, so the line must grow geometrically. */
    const size_t wanted = unread.size + (unread.size / 2 > READ_SIZE ? unread.size / 2 : READ_SIZE);
    if (!fill(file, wanted)) {
        const int cause = errno;
        error_system(error, file->name, "read");
        errno = cause;
        return false;
    }
    file->stream.cursor.rest = buffer_text(block);
    file->stream.at_end = block->size < wanted;
    return true;
}

static size_t memory_limit_of(const struct source_visitor *visitor)
{
    return visitor->memory_limit ? visitor->memory_limit : MEMORY_LIMIT_DEFAULT;
}

bool source_check_memory(const struct source_visitor *visitor, const struct sketch *sketch,
                         struct error *error)
{
    const size_t limit = memory_limit_of(visitor);
    return sketch_precision(sketch) != PRECISION_EXACT || sketch_memory(sketch) <= limit ||
           error_set(error, "the exact union needs more than %zu bytes; raise --max-memory", limit);
}

static bool take_sketch(struct file_stream *file, struct stream_item *found,
                        const struct source_visitor *visitor, struct error *error)
{
    const bool apart = found->key_columns && visitor->keyed_sketch;
    struct sketch *sketch = apart ? visitor->keyed_sketch : visitor->sketch;
    if (!stream_merge(&file->stream, found, sketch, error) ||
        !source_check_memory(visitor, sketch, error))
        return error_file(error, file->name, "%s", error->message);
    if (found->origin && found->origin != file->noted) {
        origin_note_file(found->origin, file->name);
        file->noted = found->origin;
    }
    const struct source_item item = {
        .name = file->name,
        .key = found->key,
        .key_columns = found->key_columns,
        .format = found->format,
        .encoding = found->encoding,
        .precision = found->precision,
        .origin = found->origin,
        .size = found->size,
    };
    return !visitor->visit || visitor->visit(visitor->context, &item, error);
}

bool file_stream_visit_all(struct file_stream *file, const struct source_visitor *visitor,
                           struct error *error)
{
    file->stream.memory_limit = memory_limit_of(visitor);
    for (bool any = false;;) {
        struct stream_item found;
        switch (stream_find(&file->stream, &found, error)) {
        case STREAM_SKETCH:
            if (!take_sketch(file, &found, visitor, error))
                return false;
            any = true;
            break;
        case STREAM_HUNGRY:
            if (!file_stream_feed(file, error))
                return false;
            break;
        case STREAM_END:
            return any || error_file(error, file->name, "empty: it holds no sketch");
        case STREAM_INVALID:
            return error_file(error, file->name, "%s", error->message);
        }
    }
}
