#include <config.h>

#include "load/file_list.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "files/io.h"
#include "files/mount.h"
#include "files/path.h"
#include "load/file_stream.h"
#include "load/parallel_union.h"

/* What is known of a folder's file system. It is asked once for files that are named in a row. */
struct folder_kind {
    bool is_known;
    bool is_cached;
};

static bool read_sketches(struct file_stream *file, struct source_visitor *visitor,
                          struct error *error)
{
    /* Most files end within the first read, and are spared a look at their size. */
    const bool wants_union =
        !selection_is_active(visitor->selection) &&
        (!visitor->visit || (visitor->keyed_sketch && !file->picker.file->key_columns));
    if (file->stream.at_end || !wants_union || !parallel_union_merge(file, visitor))
        return file_stream_visit_all(file, visitor, error);
    if (!source_check_memory(visitor, visitor->sketch, error))
        return error_file(error, file->name, "%s", error->message);
    const struct source_item item = {
        .name = file->name,
        .sketch = visitor->sketch,
        .format = FORMAT_TAGGED,
        .precision = sketch_precision(visitor->sketch),
        .origin = sketch_description(visitor->sketch).origin,
    };
    return !visitor->visit || visitor->visit(visitor->context, &item, error);
}

/* Opens the file and reads its first block. Returns 0, or an errno along with the error. */
static int start_reading(struct file_stream *file, struct folder_kind *folder, struct error *error)
{
    const int descriptor = file->descriptor = io_open(AT_FDCWD, file->name, O_RDONLY, 0);
    if (descriptor >= 0 && !folder->is_known)
        *folder = (struct folder_kind){true, mount_is_cached(descriptor)};
    struct stat status;
    const bool is_ready =
        descriptor >= 0 && (!folder->is_cached || mount_refresh_file(descriptor, &status));
    if (is_ready && file_stream_feed(file, error))
        return 0;
    const int cause = errno;
    if (!is_ready)
        error_system(error, file->name, "open");
    if (descriptor >= 0)
        close(descriptor);
    return cause;
}

/* On FUSE and NFS, a file that a save is replacing can seem to be missing for a moment. */
static int start_with_retries(struct file_stream *file, struct folder_kind *folder,
                              struct error *error)
{
    for (int rereads = 0;; rereads++) {
        const int cause = start_reading(file, folder, error);
        if (rereads == MOUNT_REREADS_MAX || (cause != ENOENT && cause != ESTALE))
            return cause;
        if (!folder->is_known)
            *folder = (struct folder_kind){true, mount_parent_is_cached(file->name)};
        if (!folder->is_cached)
            return cause;
        mount_refresh_name(AT_FDCWD, file->name);
    }
}

static bool read_file(const struct source_file *source, struct folder_kind *folder,
                      struct buffer *block, struct source_visitor *visitor, struct error *error)
{
    const char *name = source->name;
    const bool is_stdin = strcmp(name, "-") == 0;
    struct file_stream file = {.name = name,
                               .descriptor = STDIN_FILENO,
                               .block = block,
                               .picker = {source, .selection = visitor->selection}};
    if (is_stdin && !file_stream_feed(&file, error))
        return false;
    const int cause = is_stdin ? 0 : start_with_retries(&file, folder, error);
    if (cause)
        return cause == ENOENT && visitor->ignore_missing;
    visitor->found++;
    const bool done = read_sketches(&file, visitor, error);
    stream_free(&file.stream);
    key_picker_free(&file.picker);
    if (!is_stdin)
        close(file.descriptor);
    return done;
}

bool file_list_read(const struct source_file *files, size_t count, struct source_visitor *visitor,
                    struct error *error)
{
    struct buffer block = {0};
    bool done = true;
    struct folder_kind folder = {0};
    for (size_t i = 0; done && i < count; i++) {
        if (i > 0 && !text_equal(path_folder_spelling(files[i - 1].name),
                                 path_folder_spelling(files[i].name)))
            folder.is_known = false;
        done = read_file(&files[i], &folder, &block, visitor, error);
    }
    buffer_free(&block);
    return done;
}
