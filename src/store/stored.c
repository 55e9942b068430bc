#include <config.h>

#include "store/stored.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "codec/stream.h"
#include "store/io.h"

static bool check_status(const struct stat *status, int folder, const char *path, const char *name,
                         struct error *error)
{
    if (S_ISDIR(status->st_mode))
        return error_file(error, name, "a folder, not a sketch");
    if (!S_ISREG(status->st_mode))
        return error_file(error, name, "not a regular file; for standard output, write -");
    /* A rename asks only the folder for permission. The mode is tested too, to bind root. */
    if (!(status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return error_file(error, name, "read-only, so it is left as it is");
    return faccessat(folder, path, W_OK, AT_EACCESS) == 0 || error_system(error, name, "write");
}

static bool read_bytes(struct buffer *bytes, int folder, const char *path, const char *name,
                       struct error *error)
{
    /* The flags matter if something else has taken the file's place since it was looked at. */
    const int file = io_open(folder, path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0);
    if (file < 0)
        return error_system(error, name, "open");
    return io_close_after(file, io_fill(file, bytes, STREAM_SKETCH_ROOM)) ||
           error_system(error, name, "read");
}

static bool decode(struct stored *stored, struct stream *stream, struct error *error)
{
    struct stream_item item;
    const enum stream_step first = stream_find(stream, &item, error);
    if (first == STREAM_END)
        return error_set(error, "not a sketch: it holds only blank lines");
    if (first != STREAM_SKETCH)
        return false;
    if (item.key_columns == 0) {
        stored->format = item.format;
        if (!stream_merge(stream, &item, &stored->sketch, error))
            return false;
        const enum stream_step second = stream_find(stream, &item, error);
        if (second == STREAM_INVALID)
            return false;
        if (second == STREAM_END && stored->bytes.size < STREAM_SKETCH_ROOM)
            return true;
    }
    return error_set(error, "a stream of sketches, not a single one");
}

static bool has_sketch_suffix(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, ".hyll") == 0;
}

bool stored_load(struct stored *stored, int folder, const char *path, const char *name,
                 struct error *error)
{
    sketch_free(&stored->sketch);
    stored->bytes.size = 0;
    stored->format = FORMAT_UNSET;
    stored->exists = fstatat(folder, path, &stored->status, AT_SYMLINK_NOFOLLOW) == 0;
    if (!stored->exists)
        return errno == ENOENT || error_system(error, name, "open");
    if (!check_status(&stored->status, folder, path, name, error) ||
        !read_bytes(&stored->bytes, folder, path, name, error))
        return false;
    /* A log that was just rotated is empty too. */
    if (stored->bytes.size == 0)
        return has_sketch_suffix(name) ||
               error_file(error, name,
                          "not a sketch: an empty file is taken for a new one only if its name "
                          "ends in .hyll");

    struct stream stream = {.cursor.rest = buffer_text(&stored->bytes), .at_end = true};
    const bool valid = decode(stored, &stream, error);
    stream_free(&stream);
    return valid || error_file(error, name, "%s; it is left as it is", error->message);
}

void stored_free(struct stored *stored)
{
    buffer_free(&stored->bytes);
    sketch_free(&stored->sketch);
}
