#include <config.h>

#include "resume/state_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "files/io.h"
#include "files/mount.h"
#include "files/path.h"
#include "hash/murmur.h"
#include "input/writers.h"
#include "save/draft.h"
#include "save/folder.h"

#define MAGIC "pfcli resume state\n"

enum {
    MAGIC_SIZE = sizeof MAGIC - 1,
    CHECKSUM_SIZE = sizeof(uint64_t),
};

struct old_state {
    bool exists;
    struct attributes attributes;
    struct buffer bytes;
};

static void old_state_free(struct old_state *old)
{
    attributes_free(&old->attributes);
    buffer_free(&old->bytes);
}

void state_file_append_number(struct buffer *content, uint64_t number)
{
    store_le64(buffer_reserve(content, sizeof number), number);
    content->size += sizeof number;
}

uint64_t state_file_take_number(struct text *content)
{
    const uint64_t number = content->size < sizeof number ? 0 : load_le64(content->data);
    *content = text_after(*content, min_size(content->size, sizeof number));
    return number;
}

static bool refuse_other(const char *name, struct error *error)
{
    return error_file(error, name, "not a file that --resume wrote; it is left as it is");
}

static bool read_open(struct old_state *old, int file, const char *name, struct error *error)
{
    struct buffer *bytes = &old->bytes;
    if (!io_fill(file, bytes, MAGIC_SIZE))
        return error_system(error, name, "read");
    /* A log that was just rotated is empty too, but it has a writer. */
    if (bytes->size ? memcmp(bytes->data, MAGIC, min_size(bytes->size, MAGIC_SIZE)) != 0
                    : writers_of(file) == WRITERS_SOME)
        return refuse_other(name, error);
    return (io_fill(file, bytes, (size_t)old->attributes.status.st_size) &&
            attributes_read(&old->attributes, file)) ||
           error_system(error, name, "read");
}

static bool read_old(struct old_state *old, const char *path, const char *name, struct error *error)
{
    old->exists = stat(path, &old->attributes.status) == 0;
    if (!old->exists)
        return errno == ENOENT || error_system(error, name, "open");
    if (!S_ISREG(old->attributes.status.st_mode))
        return refuse_other(name, error);
    const int file = io_open(AT_FDCWD, path, O_RDONLY | O_NONBLOCK, 0);
    if (file < 0)
        return error_system(error, name, "open");
    return io_close_after(file, read_open(old, file, name, error));
}

static struct text content_of(struct text bytes)
{
    if (bytes.size < MAGIC_SIZE + CHECKSUM_SIZE)
        return text_of("");
    const struct text content = {bytes.data + MAGIC_SIZE, bytes.size - MAGIC_SIZE - CHECKSUM_SIZE};
    return load_le64(content.data + content.size) == murmur_hash(content) ? content : text_of("");
}

bool state_file_read(const char *name, struct buffer *content, struct error *error)
{
    char *path = path_resolve(name);
    if (!path)
        return error_system(error, name, "open");
    struct old_state old = {0};
    char *folder = path_folder(path);
    const bool is_usable = read_old(&old, path, name, error) &&
                           (faccessat(AT_FDCWD, folder, R_OK | W_OK | X_OK, AT_EACCESS) == 0 ||
                            error_system(error, name, "write in its folder"));
    free(folder);
    buffer_append(content, content_of(buffer_text(&old.bytes)));
    old_state_free(&old);
    free(path);
    return is_usable;
}

/* All writers share one draft under the folder's lock, so killed runs do not pile drafts up. The
   folder is not synced: after a crash, the older state only makes the next run read more. */
static bool replace(int folder, const char *path, struct text content, const struct old_state *old)
{
    struct buffer bytes = {0};
    buffer_append(&bytes, text_of(MAGIC));
    buffer_append(&bytes, content);
    state_file_append_number(&bytes, murmur_hash(content));
    const struct draft draft = {folder, path_base(path), 0};
    const bool is_replaced =
        draft_discard(draft) &&
        draft_write(draft, buffer_text(&bytes), old->exists ? &old->attributes : NULL, true) &&
        draft_commit(draft, mount_is_cached(folder));
    buffer_free(&bytes);
    return is_replaced;
}

bool state_file_write(const char *name, struct text content, struct error *error)
{
    char *path = path_resolve(name);
    if (!path)
        return error_system(error, name, "open");
    struct old_state old = {0};
    const int folder = folder_lock(path, name, error);
    const bool is_written =
        folder >= 0 && read_old(&old, path, name, error) &&
        (text_equal(content, content_of(buffer_text(&old.bytes))) ||
         replace(folder, path, content, &old) || attributes_refuse_write(name, error));
    if (folder >= 0)
        close(folder);
    old_state_free(&old);
    free(path);
    return is_written;
}
