#include <config.h>

#include "files/io.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "files/path.h"

int io_open(int folder, const char *name, int flags, mode_t mode)
{
    for (;;) {
        const int descriptor = openat(folder, name, flags | O_CLOEXEC | O_NOCTTY, mode);
        if (descriptor >= 0 || errno != EINTR)
            return descriptor;
    }
}

int io_open_folder(int parent, const char *name)
{
    return io_open(parent, name, O_RDONLY | O_DIRECTORY, 0);
}

int io_open_parent(const char *path)
{
    char *folder_path = path_folder(path);
    const int folder = io_open_folder(AT_FDCWD, folder_path);
    free(folder_path);
    return folder;
}

size_t io_spare_descriptors(void)
{
    /* With no limit, sysconf() gives -1, which becomes a huge count. */
    return (size_t)sysconf(_SC_OPEN_MAX) / 8;
}

ssize_t io_read(int descriptor, uint8_t *data, size_t size, uint64_t offset)
{
    assert(size <= SIZE_MAX / 2);
    size_t done = 0;
    while (done < size) {
        const ssize_t got = offset == IO_NO_OFFSET ? read(descriptor, data + done, size - done)
                                                   : pread(descriptor, data + done, size - done,
                                                           (off_t)(offset + done));
        if (got == 0)
            break;
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            return -1;
    }
    return (ssize_t)done;
}

bool io_fill(int descriptor, struct buffer *buffer, size_t size)
{
    return io_fill_from(descriptor, buffer, size, IO_NO_OFFSET);
}

bool io_fill_from(int descriptor, struct buffer *buffer, size_t size, uint64_t offset)
{
    if (buffer->size >= size)
        return true;
    const size_t wanted = size - buffer->size;
    const ssize_t got = io_read(descriptor, buffer_reserve(buffer, wanted), wanted,
                                offset == IO_NO_OFFSET ? offset : offset + buffer->size);
    if (got < 0)
        return false;
    buffer->size += (size_t)got;
    return true;
}

bool io_fill_at_least(int descriptor, struct buffer *buffer, size_t size)
{
    while (buffer->size < size) {
        const size_t missing = size - buffer->size;
        const size_t room = missing > IO_PIPE_READ_MIN ? missing : IO_PIPE_READ_MIN;
        const ssize_t got = read(descriptor, buffer_reserve(buffer, room), room);
        if (got == 0)
            break;
        if (got > 0)
            buffer->size += (size_t)got;
        else if (errno == EAGAIN) /* Another program has made the pipe non-blocking. */
            poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool io_write(int descriptor, struct text text)
{
    while (text.size) {
        const ssize_t written = write(descriptor, text.data, text.size);
        if (written >= 0)
            text = text_after(text, (size_t)written);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool io_sync(int descriptor)
{
#ifdef F_FULLFSYNC
    /* On macOS, fsync() leaves the data in the drive's cache. Not every file system offers more. */
    int result;
    while ((result = fcntl(descriptor, F_FULLFSYNC)) == -1 && errno == EINTR)
        continue;
    if (result != -1 || (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL))
        return result != -1;
#endif
    while (fsync(descriptor) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

bool io_remove(int folder, const char *name)
{
    return unlinkat(folder, name, 0) == 0 || errno == ENOENT;
}

bool io_finish_new(int folder, const char *name, int descriptor, bool is_written)
{
    if (is_written ? close(descriptor) == 0 : io_close_after(descriptor, false))
        return true;
    const int cause = errno;
    unlinkat(folder, name, 0);
    errno = cause;
    return false;
}

bool io_close_after(int descriptor, bool result)
{
    const int cause = errno;
    close(descriptor);
    errno = cause;
    return result;
}
