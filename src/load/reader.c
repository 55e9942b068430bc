#include <config.h>

#include "load/reader.h"

#include <errno.h>

#include "files/io.h"

/* Small enough to be in the cache still when it is decoded. */
enum {
    READ_SIZE = 120 * 1024
};

static bool fill(const struct reader *reader, size_t size)
{
    if (!reader->end)
        return io_fill(reader->descriptor, reader->block, size);
    const uint64_t start = reader->stream.cursor.offset;
    const uint64_t left = reader->end - start;
    return io_fill_from(reader->descriptor, reader->block, left < size ? (size_t)left : size,
                        start);
}

bool reader_feed(struct reader *reader, struct error *error)
{
    struct buffer *block = reader->block;
    const struct text unread = reader->stream.cursor.rest;
    if (unread.size)
        memmove(block->data, unread.data, unread.size);
    block->size = unread.size;
    const size_t wanted = unread.size + READ_SIZE;
    if (!fill(reader, wanted)) {
        const int cause = errno;
        error_system(error, reader->name, "read");
        errno = cause;
        return false;
    }
    reader->stream.cursor.rest = buffer_text(block);
    reader->stream.at_end = block->size < wanted;
    return true;
}

static bool take_sketch(struct reader *reader, struct stream_item *found,
                        const struct source_visitor *visitor, struct error *error)
{
    const bool apart = found->key_columns && visitor->keyed_sketch;
    struct sketch *sketch = apart ? visitor->keyed_sketch : visitor->sketch;
    if (!stream_merge(&reader->stream, found, sketch, error))
        return error_file(error, reader->name, "%s", error->message);
    const struct source_item item = {reader->name,  found->key,   found->key_columns,
                                     found->format, found->dense, found->size};
    return !visitor->visit || visitor->visit(visitor->context, &item, error);
}

bool reader_visit_all(struct reader *reader, const struct source_visitor *visitor,
                      struct error *error)
{
    for (bool any = false;;) {
        struct stream_item found;
        switch (stream_find(&reader->stream, &found, error)) {
        case STREAM_SKETCH:
            if (!take_sketch(reader, &found, visitor, error))
                return false;
            any = true;
            break;
        case STREAM_HUNGRY:
            if (!reader_feed(reader, error))
                return false;
            break;
        case STREAM_END:
            return any || error_file(error, reader->name, "empty: it holds no sketch");
        case STREAM_INVALID:
            return error_file(error, reader->name, "%s", error->message);
        }
    }
}
