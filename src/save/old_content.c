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

bool old_content_is_empty(const struct old_content *old)
{
    return !old->keyed && sketch_is_empty(&old->sketch);
}

/* The sketch of a new file is not copied, since an exact one may take most of the memory. */
static void gain_unkeyed(struct old_content *old, const struct sketch *sketch)
{
    if (old->is_borrowed) {
        const struct sketch borrowed = old->sketch;
        old->sketch = (struct sketch){0};
        sketch_merge(&old->sketch, &borrowed);
    }
    old->is_borrowed = sketch_is_empty(&old->sketch) && !sketch_is_empty(sketch);
    if (old->is_borrowed) {
        sketch_free(&old->sketch);
        old->sketch = *sketch;
    } else {
        sketch_merge(&old->sketch, sketch);
    }
}

void old_content_gain(struct old_content *old, struct text key, const struct sketch *sketch)
{
    if (key.size == 0) {
        gain_unkeyed(old, sketch);
        return;
    }
    if (!old->keyed)
        old->keyed = groups_new(SIZE_MAX);
    struct error never;
    groups_merge(old->keyed, key, sketch, &never);
}

void old_content_forget(struct old_content *old)
{
    if (old->is_borrowed)
        old->sketch = (struct sketch){0};
    old->is_borrowed = false;
    sketch_free(&old->sketch);
    if (old->keyed)
        groups_free(old->keyed);
    old->keyed = NULL;
}

/* Takes in the sketch that the stream has just found. */
static bool decode_item(struct old_content *old, struct stream *stream, struct stream_item *item,
                        struct error *error)
{
    if (old->format && !old->key_columns)
        return error_set(error, "a stream of sketches, not a single one");
    if (old->format && item->key_columns != old->key_columns)
        return error_set(error, "a stream of sketches whose keys have %zu and %zu columns",
                         old->key_columns, item->key_columns);
    /* Another program may have escaped less of the key than a save would. */
    if (!stream_takes_key(item->key))
        return error_set(error, "a key would have over %d bytes once it is escaped",
                         STREAM_KEY_MAX);
    if (!stream_merge(stream, item, &old->sketch, error))
        return false;
    old->key_columns = item->key_columns;
    if (old->format != FORMAT_TAGGED)
        old->format = item->format;
    if (old->precision < item->precision)
        old->precision = item->precision;
    if (!sketch_is_empty(&old->sketch)) {
        old->origin = origin_unite(old->origin, item->origin);
        old->holds_estimate |= !sketch_holds_hashes(&old->sketch);
    }
    if (item->key_columns) {
        old_content_gain(old, item->key, &old->sketch);
        sketch_free(&old->sketch);
    }
    return true;
}

/* Fails with errno set. */
static bool read_more(struct old_content *old, int file, struct stream *stream)
{
    const size_t size = old->bytes.size + old->bytes.size / 2 + STREAM_SKETCH_ROOM;
    if (!io_fill(file, &old->bytes, size))
        return false;
    stream->at_end = old->bytes.size < size;
    stream->cursor.rest = text_after(buffer_text(&old->bytes), (size_t)stream->cursor.offset);
    return true;
}

/* Decodes as it reads, so that a long file of another kind is refused quickly. */
static bool read_sketches(struct old_content *old, int file, struct stream *stream,
                          const char *name, struct error *error)
{
    for (;;) {
        struct stream_item item;
        const enum stream_step step = stream_find(stream, &item, error);
        if (step == STREAM_END)
            return true;
        if (step == STREAM_HUNGRY) {
            if (!read_more(old, file, stream))
                return error_system(error, name, "read");
        } else if (step == STREAM_INVALID || !decode_item(old, stream, &item, error)) {
            return error_file(error, name, "%s; it is left as it is", error->message);
        }
    }
}

static bool read_file(struct old_content *old, struct access how, const char *path,
                      const char *name, struct error *error)
{
    /* The flags matter if something else has taken the file's place since it was looked at. */
    const int file = io_open(how.folder, path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0);
    if (file < 0)
        return error_system(error, name, "open");
    struct stream stream = {0};
    const bool is_read = (!how.is_cached || mount_refresh_file(file, &old->attributes.status) ||
                          error_system(error, name, "read")) &&
                         read_sketches(old, file, &stream, name, error) &&
                         (!how.with_attributes || attributes_read(&old->attributes, file) ||
                          error_system(error, name, "read"));
    stream_free(&stream);
    return io_close_after(file, is_read);
}

static bool has_sketch_suffix(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, ".hyll") == 0;
}

static bool load(struct old_content *old, struct access how, const char *path, const char *name,
                 struct error *error)
{
    old_content_forget(old);
    *old = (struct old_content){.attributes = old->attributes, .bytes = old->bytes};
    old->bytes.size = 0;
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

    /* A file is one source, so the ways of its keys agree as those of one tag do. */
    if (old->keyed && origin_spelling(old->origin).size)
        origin_parse(origin_spelling(old->origin), &old->origin);
    return old->format ||
           error_file(error, name, "not a sketch: it holds only blank lines; it is left as it is");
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
    old_content_forget(old);
}
