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
        return io_fill_at_least(file->descriptor, file->block, size);
    const uint64_t start = file->stream.cursor.offset;
    const uint64_t left = file->end - start;
    return io_fill_from(file->descriptor, file->block, left < size ? (size_t)left : size, start);
}

bool file_stream_feed(struct file_stream *file, struct error *error)
{
    struct buffer *block = file->block;
    const struct text unread = file->stream.cursor.rest;
    if (!file->keeps_bytes) {
        if (unread.size && unread.data != block->data)
            memmove(block->data, unread.data, unread.size);
        block->size = unread.size;
    }
    const size_t decoded = block->size - unread.size;
    /* The stream searches a long line from its start, so the line must grow geometrically. */
    const size_t wanted = block->size + (unread.size / 2 > READ_SIZE ? unread.size / 2 : READ_SIZE);
    if (!fill(file, wanted)) {
        const int cause = errno;
        error_system(error, file->name, "read");
        errno = cause;
        return false;
    }
    file->stream.cursor.rest = text_after(buffer_text(block), decoded);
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

/* A sketch that is left out must still be valid. If it is empty and has no key, it is what a job
   with no input leaves, and need not suit the selection. */
static bool pass_over(struct file_stream *file, struct stream_item *found, enum pick pick,
                      struct error *error)
{
    struct sketch unused = {0};
    const bool is_valid = stream_merge(&file->stream, found, &unused, error);
    const bool is_blank = !found->key_columns && sketch_is_empty(&unused);
    sketch_free(&unused);
    return (is_valid && (pick == PICK_DROPPED || is_blank)) ||
           error_file(error, file->name, "%s", error->message);
}

static bool take_sketch(struct file_stream *file, struct stream_item *found,
                        struct source_visitor *visitor, struct error *error)
{
    struct text key = found->key;
    size_t key_columns = found->key_columns;
    const enum pick pick = key_picker_pick(&file->picker, &key, &key_columns, error);
    if (pick != PICK_KEPT) {
        visitor->dropped++;
        return pass_over(file, found, pick, error);
    }
    visitor->has_kept = true;
    const bool apart = key_columns && visitor->keyed_sketch;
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
        .key = key,
        .key_columns = key_columns,
        .has_own_key = found->key_columns > 0,
        .sketch = sketch,
        .format = found->format,
        .encoding = found->encoding,
        .precision = found->precision,
        .origin = found->origin,
        .size = found->size,
    };
    return !visitor->visit || visitor->visit(visitor->context, &item, error);
}

bool file_stream_visit_all(struct file_stream *file, struct source_visitor *visitor,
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

bool file_stream_decode(struct file_stream *file,
                        bool (*take)(void *context, struct stream *stream, struct stream_item *item,
                                     struct error *error),
                        void *context, struct error *error)
{
    for (;;) {
        struct stream_item item;
        const enum stream_step step = stream_find(&file->stream, &item, error);
        if (step == STREAM_END)
            return true;
        if (step == STREAM_HUNGRY) {
            if (!file_stream_feed(file, error))
                return false;
        } else if (step == STREAM_INVALID || !take(context, &file->stream, &item, error)) {
            file->is_invalid = true;
            return error_file(error, file->name, "%s", error->message);
        }
    }
}
