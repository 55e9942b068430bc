#include <config.h>

#include "load/file_stream.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "files/io.h"
#include "files/mount.h"
#include "files/path.h"

enum {
    /* A block of this size is still in the cache when it is decoded. */
    READ_SIZE = 120 * 1024,

    /* Only an exact sketch makes a longer line. */
    LINE_SEARCH_MAX = 8 * 1024 * 1024,
};

static bool fill(const struct file_stream *file, size_t size)
{
    if (!file->end)
        return io_fill_at_least(file->descriptor, file->block, size);
    const uint64_t start = file->stream.cursor.offset;
    assert(start <= file->end);
    const uint64_t left = file->end - start;
    return io_fill_from(file->descriptor, file->block, left < size ? (size_t)left : size, start);
}

/* Gives the stream more bytes, or tells it that there are none. Fails with errno set. */
static bool feed(struct file_stream *file, struct error *error)
{
    struct buffer *block = file->block;
    const struct text unread = file->stream.cursor.rest;
    if (!file->keeps_bytes) {
        if (unread.size && unread.data != block->data)
            memmove(block->data, unread.data, unread.size);
        block->size = unread.size;
    }
    assert(unread.size <= block->size);
    const size_t decoded = block->size - unread.size;
    /* The stream searches a long line from its start, so the line must grow geometrically. */
    const size_t wanted = block->size + (unread.size / 2 > READ_SIZE ? unread.size / 2 : READ_SIZE);
    if (!fill(file, wanted)) {
        const int cause = errno;
        if (cause == EISDIR) {
            error_folder(error, file->name, ".hyll");
            error_file(error, file->name, "%s", error->message);
        } else {
            error_system(error, file->name, "read");
        }
        errno = cause;
        return false;
    }
    file->stream.cursor.rest = text_after(buffer_text(block), decoded);
    file->stream.at_end = block->size < wanted;
    return true;
}

static int open_once(struct file_stream *file, struct file_stream_folder *folder,
                     struct error *error)
{
    const int descriptor = file->descriptor = io_open(AT_FDCWD, file->name, O_RDONLY, 0);
    if (descriptor >= 0 && !folder->is_known) {
        folder->is_known = true;
        folder->is_cached = mount_is_cached(descriptor);
    }
    struct stat status;
    const bool is_ready =
        descriptor >= 0 && (!folder->is_cached || mount_refresh_file(descriptor, &status));
    file->is_opened = is_ready && feed(file, error);
    if (file->is_opened)
        return 0;
    const int cause = errno;
    if (!is_ready)
        error_system(error, file->name, "open");
    if (descriptor >= 0)
        close(descriptor);
    return cause;
}

int file_stream_open(struct file_stream *file, const struct source_file *source,
                     struct file_stream_folder *folder, struct error *error)
{
    file->name = source->name;
    if (source->content.data) {
        file->stream.cursor.rest = source->content;
        file->stream.at_end = true;
        return 0;
    }
    if (is_stdio_name(file->name)) {
        file->descriptor = STDIN_FILENO;
        return feed(file, error) ? 0 : errno;
    }
    const struct text spelling = path_folder_spelling(file->name);
    if (!folder->is_known || !text_equal(spelling, folder->spelling))
        *folder = (struct file_stream_folder){.spelling = spelling};

    /* On FUSE and NFS, a file that a save is replacing can seem to be missing for a moment. */
    for (int rereads = 0;; rereads++) {
        const int cause = open_once(file, folder, error);
        if (rereads == MOUNT_REREADS_MAX || (cause != ENOENT && cause != ESTALE))
            return cause;
        if (!folder->is_known)
            *folder =
                (struct file_stream_folder){spelling, true, mount_parent_is_cached(file->name)};
        if (!folder->is_cached)
            return cause;
        mount_refresh_name(AT_FDCWD, file->name);
    }
}

void file_stream_close(struct file_stream *file)
{
    stream_free(&file->stream);
    if (file->is_opened)
        close(file->descriptor);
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
            if (!feed(file, error))
                return false;
        } else if (step == STREAM_INVALID || !take(context, &file->stream, &item, error)) {
            file->is_invalid = true;
            return error_file(error, file->name, "%s", error->message);
        }
    }
}

bool file_stream_find_line(const struct file_stream *file, uint64_t *offset)
{
    struct buffer block = {0};
    bool found = false;
    for (const uint64_t limit = *offset + LINE_SEARCH_MAX; !found && *offset < limit;) {
        block.size = 0;
        if (!io_fill_from(file->descriptor, &block, STREAM_SKETCH_ROOM, *offset) || block.size == 0)
            break;
        struct text rest = buffer_text(&block);
        struct text line;
        found = text_split(&rest, '\n', &line);
        *offset += line.size + found;
    }
    buffer_free(&block);
    return found;
}

bool file_stream_can_repeat(const struct source_file *source)
{
    struct stat status;
    return source->content.data || (!is_stdio_name(source->name) &&
                                    (stat(source->name, &status) != 0 || S_ISREG(status.st_mode)));
}
