#include <config.h>

#include "save/old_content.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "codec/stream.h"
#include "files/io.h"
#include "files/mount.h"

/* How to read a file. */
struct access {
    int folder;
    bool is_cached;
    bool with_attributes;
};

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

/* Reads one sketch and a little more, so that a long file of another kind is refused quickly. */
static bool read_first_sketch(int file, struct buffer *bytes)
{
    for (size_t size = STREAM_SKETCH_ROOM;; size += size / 2) {
        if (!io_fill(file, bytes, size))
            return false;
        if (bytes->size < size || size >= stream_measure_first(buffer_text(bytes)))
            return true;
    }
}

static bool read_file(struct old_content *old, struct access how, const char *path,
                      const char *name, struct error *error)
{
    /* The flags matter if something else has taken the file's place since it was looked at. */
    const int file = io_open(how.folder, path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0);
    if (file < 0)
        return error_system(error, name, "open");
    const bool is_read = (!how.is_cached || mount_refresh_file(file, &old->attributes.status)) &&
                         read_first_sketch(file, &old->bytes) &&
                         (!how.with_attributes || attributes_read(&old->attributes, file));
    return io_close_after(file, is_read) || error_system(error, name, "read");
}

static bool decode(struct old_content *old, struct stream *stream, struct error *error)
{
    struct stream_item item;
    const enum stream_step first = stream_find(stream, &item, error);
    if (first == STREAM_END)
        return error_set(error, "not a sketch: it holds only blank lines");
    if (first != STREAM_SKETCH)
        return false;
    if (item.key_columns == 0) {
        if (!stream_merge(stream, &item, &old->sketch, error))
            return false;
        old->format = item.format;
        old->precision = item.precision;
        const enum stream_step second = stream_find(stream, &item, error);
        if (second == STREAM_INVALID)
            return false;
        if (second == STREAM_END &&
            old->bytes.size < stream_measure_first(buffer_text(&old->bytes)))
            return true;
    }
    return error_set(error, "a stream of sketches, not a single one");
}

static bool has_sketch_suffix(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, ".hyll") == 0;
}

static bool load(struct old_content *old, struct access how, const char *path, const char *name,
                 struct error *error)
{
    sketch_free(&old->sketch);
    old->bytes.size = 0;
    old->format = FORMAT_UNSET;
    old->precision = 0;
    if (how.is_cached)
        mount_refresh_name(how.folder, path);
    struct stat *status = &old->attributes.status;
    old->exists = fstatat(how.folder, path, status, AT_SYMLINK_NOFOLLOW) == 0;
    if (!old->exists)
        return errno == ENOENT || error_system(error, name, "open");
    if (!check_status(status, how.folder, path, name, error) ||
        !read_file(old, how, path, name, error))
        return false;
    /* A log that was just rotated is empty too. */
    if (old->bytes.size == 0)
        return has_sketch_suffix(name) ||
               error_file(error, name,
                          "not a sketch: an empty file is taken for a new one only if its name "
                          "ends in .hyll");

    struct stream stream = {.cursor.rest = buffer_text(&old->bytes), .at_end = true};
    const bool valid = decode(old, &stream, error);
    stream_free(&stream);
    return valid || error_file(error, name, "%s; it is left as it is", error->message);
}

bool old_content_load(struct old_content *old, int folder, bool is_cached, const char *path,
                      const char *name, struct error *error)
{
    return load(old, (struct access){folder, is_cached, true}, path, name, error);
}

bool old_content_check(struct old_content *old, const char *path, const char *name,
                       struct error *error)
{
    if (load(old, (struct access){.folder = AT_FDCWD}, path, name, error))
        return true;
    if (!mount_parent_is_cached(path))
        return false;
    for (int check = 0; check < MOUNT_REREADS_MAX; check++)
        if (load(old, (struct access){.folder = AT_FDCWD, .is_cached = true}, path, name, error))
            return true;
    return false;
}

void old_content_free(struct old_content *old)
{
    attributes_free(&old->attributes);
    buffer_free(&old->bytes);
    sketch_free(&old->sketch);
}
