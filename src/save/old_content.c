#include <config.h>

#include "save/old_content.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "files/io.h"
#include "files/mount.h"
#include "load/file_stream.h"

static bool check_status(const struct stat *status, int folder, const char *path, const char *name,
                         struct error *error)
{
    if (S_ISDIR(status->st_mode))
        return error_file(error, name,
                          "a folder, not a sketch; name a file in it, or a file for each key of "
                          "--by, as in 'FOLDER/{}.hyll'");
    if (!S_ISREG(status->st_mode))
        return error_file(error, name, "not a regular file; for standard output, write -");
    /* A rename asks only the folder for permission. The mode is tested too, to bind root. */
    if (!(status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return error_file(error, name, "read-only, so it is left as it is");
    return faccessat(folder, path, W_OK, AT_EACCESS) == 0 || error_system(error, name, "write");
}

bool old_content_is_empty(const struct old_content *old)
{
    return !old->key_columns && sketch_is_empty(&old->sketch);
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

struct loading {
    struct old_content *old;
    bool keeps_keys;
};

/* Takes in the sketch that the stream has just found. */
static bool decode_item(void *context, struct stream *stream, struct stream_item *item,
                        struct error *error)
{
    const struct loading *loading = context;
    struct old_content *old = loading->old;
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
    schema_union_gain(&old->names, item->schema, item->key);
    if (!old->outer)
        old->outer = item->outer;
    if (old->format != FORMAT_TAGGED)
        old->format = item->format;
    if (old->precision < item->precision)
        old->precision = item->precision;
    if (!sketch_is_empty(&old->sketch)) {
        old->tag = tag_unite(old->tag, item->tag);
        old->holds_estimate |= !sketch_holds_hashes(&old->sketch);
    }
    if (item->key_columns) {
        if (loading->keeps_keys)
            old_content_gain(old, item->key, &old->sketch);
        sketch_free(&old->sketch);
    }
    return true;
}

/* Gives -1 if there is no such file. */
static bool open_file(struct stat *status, struct old_content_access how, const char *path,
                      const char *name, int *file, struct error *error)
{
    *file = -1;
    if (how.is_cached)
        mount_refresh_name(how.folder, path);
    if (fstatat(how.folder, path, status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT || error_system(error, name, "open");
    if (!check_status(status, how.folder, path, name, error))
        return false;
    /* The flags matter if something else has taken the file's place since it was looked at. */
    *file = io_open(how.folder, path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0);
    if (*file < 0)
        return error_system(error, name, "open");
    return !how.is_cached || mount_refresh_file(*file, status) ||
           io_close_after(*file, error_system(error, name, "read"));
}

/* Attributes matter only under the folder's lock. */
static bool read_file(struct old_content *old, struct old_content_access how, int file,
                      const char *name, struct error *error)
{
    struct file_stream reader = {
        .name = name, .descriptor = file, .block = &old->bytes, .keeps_bytes = true};
    const bool is_read =
        file_stream_decode(&reader, decode_item, &(struct loading){old, how.keeps_keys}, error);
    stream_free(&reader.stream);
    if (!is_read)
        return reader.is_invalid && error_set(error, "%s; it is left as it is", error->message);
    return how.folder == AT_FDCWD || attributes_read(&old->attributes, file) ||
           error_system(error, name, "read");
}

static bool has_sketch_suffix(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, ".hyll") == 0;
}

bool old_content_load(struct old_content *old, struct old_content_access how, const char *path,
                      const char *name, struct error *error)
{
    old_content_forget(old);
    *old = (struct old_content){.attributes = old->attributes, .bytes = old->bytes};
    old->bytes.size = 0;
    int file;
    if (!open_file(&old->attributes.status, how, path, name, &file, error))
        return false;
    old->exists = file >= 0;
    if (!old->exists)
        return true;
    if (!io_close_after(file, read_file(old, how, file, name, error)))
        return false;
    /* An empty file may be a log that was just rotated, and was named by mistake. */
    if (old->bytes.size == 0)
        return has_sketch_suffix(name) ||
               error_file(error, name,
                          "not a sketch: an empty file is taken for a new one only if its name "
                          "ends in .hyll");

    /* Kinds that one file holds under different keys were allowed together. Parsing their spelling
       gives the tag that lists them together. */
    if (old->key_columns && tag_spelling(old->tag).size)
        tag_parse(tag_spelling(old->tag), &old->tag);
    return old->format ||
           error_file(error, name, "not a sketch: it holds only blank lines; it is left as it is");
}

/* Fails with errno set. */
static bool compare_bytes(int file, struct text expected, bool *are_same)
{
    for (;;) {
        uint8_t block[32 * 1024];
        const ssize_t got = io_read(file, block, sizeof block, IO_NO_OFFSET);
        *are_same = got == 0 && expected.size == 0;
        if (got <= 0 || (size_t)got > expected.size ||
            memcmp(block, expected.data, (size_t)got) != 0)
            return got >= 0;
        expected = text_after(expected, (size_t)got);
    }
}

bool old_content_recheck(struct old_content *old, struct old_content_access how, const char *path,
                         const char *name, bool *is_current, struct error *error)
{
    int file;
    if (!open_file(&old->attributes.status, how, path, name, &file, error))
        return false;
    *is_current = old->exists == (file >= 0);
    if (file < 0)
        return true;
    const bool is_read =
        !*is_current || (compare_bytes(file, buffer_text(&old->bytes), is_current) &&
                         attributes_read(&old->attributes, file));
    return io_close_after(file, is_read) || error_system(error, name, "read");
}

bool old_content_check(struct old_content *old, const char *path, const char *name,
                       struct error *error)
{
    struct old_content_access how = {.folder = AT_FDCWD};
    if (old_content_load(old, how, path, name, error))
        return true;
    how.is_cached = mount_parent_is_cached(path);
    for (int check = 0; how.is_cached && check < MOUNT_REREADS_MAX; check++)
        if (old_content_load(old, how, path, name, error))
            return true;
    return false;
}

void old_content_free(struct old_content *old)
{
    attributes_free(&old->attributes);
    buffer_free(&old->bytes);
    old_content_forget(old);
}
