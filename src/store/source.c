#include <config.h>

#include "store/source.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "codec/stream.h"
#include "hll/estimate.h"
#include "store/io.h"

/* Small enough to be in the cache still when it is decoded. */
enum {
    READ_SIZE = 120 * 1024
};

struct reader {
    const char *name;
    int descriptor;
    struct buffer *block;
    struct stream stream;
};

static bool feed(struct reader *reader, struct error *error)
{
    struct buffer *block = reader->block;
    const struct text unread = reader->stream.cursor.rest;
    if (unread.size)
        memmove(block->data, unread.data, unread.size);
    block->size = unread.size;
    const size_t wanted = unread.size + READ_SIZE;
    if (!io_fill(reader->descriptor, block, wanted))
        return error_system(error, reader->name, "read");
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

static bool read_sketches(struct reader *reader, const struct source_visitor *visitor,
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
            if (!feed(reader, error))
                return false;
            break;
        case STREAM_END:
            return any || error_file(error, reader->name, "empty: it holds no sketch");
        case STREAM_INVALID:
            return error_file(error, reader->name, "%s", error->message);
        }
    }
}

static bool read_file(const char *name, struct buffer *block, struct source_visitor *visitor,
                      struct error *error)
{
    const bool is_stdin = strcmp(name, "-") == 0;
    struct reader reader = {
        .name = name,
        .descriptor = is_stdin ? STDIN_FILENO : io_open(AT_FDCWD, name, O_RDONLY, 0),
        .block = block,
    };
    if (reader.descriptor < 0)
        return (errno == ENOENT && visitor->ignore_missing) || error_system(error, name, "open");
    visitor->found++;
    const bool done = read_sketches(&reader, visitor, error);
    stream_free(&reader.stream);
    if (!is_stdin)
        close(reader.descriptor);
    return done;
}

bool source_read(const char *const *names, size_t count, struct source_visitor *visitor,
                 struct error *error)
{
    struct buffer block = {0};
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = read_file(names[i], &block, visitor, error);
    buffer_free(&block);
    return done;
}

bool source_check_key(struct key_rule *rule, const struct source_item *item,
                      const struct sketch *sketch, struct error *error)
{
    if (rule->settled && item->key_columns == rule->columns)
        return true;
    if (item->key_columns == 0 && estimate_sketch(sketch) == 0)
        return true;
    if (!rule->settled) {
        *rule = (struct key_rule){true, item->key_columns};
        return true;
    }
    return error_file(error, item->name, "the number of key columns changes from %zu to %zu",
                      rule->columns, item->key_columns);
}
