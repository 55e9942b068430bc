#include <config.h>

#include "input/file.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "base/clock.h"
#include "files/io.h"
#include "hash/murmur.h"

enum {
    /* The tail holds several lines of a log, so that another text is unlikely to match. */
    TAIL_SIZE = 1024,
};

bool file_fail(struct error *error, const char *action)
{
    const int cause = errno;
    error_set(error, "cannot %s: %s", action, strerror(cause));
    errno = cause;
    return false;
}

static bool fail_shrunk(struct error *error)
{
    return error_set(error, "the file shrank while it was read; run the command again");
}

/* Hashes the bytes just before `size`. Truncation leaves other text there, or a hole if the writer
   kept its place. The file's start would not do, since it may be a hole already. */
static bool hash_tail(int descriptor, uint64_t size, uint64_t *hash, struct error *error)
{
    uint8_t tail[TAIL_SIZE];
    const size_t wanted = size < TAIL_SIZE ? (size_t)size : TAIL_SIZE;
    const ssize_t got = io_read(descriptor, tail, wanted, size - wanted);
    if (got < 0)
        return file_fail(error, "read");
    *hash = murmur_hash((struct text){tail, (size_t)got});
    return true;
}

bool file_mark(struct mark *mark, int descriptor, const struct stat *status, struct error *error)
{
    *mark = (struct mark){.size = (uint64_t)status->st_size, .modified = status->st_mtime};
    return hash_tail(descriptor, mark->size, &mark->tail_hash, error);
}

void file_start(struct file *file, const struct stat *status)
{
    file->size = (uint64_t)status->st_size;
    if (file->is_regular && file->is_standard_input)
        file->offset = (uint64_t)lseek(file->descriptor, 0, SEEK_CUR);
    if (S_ISFIFO(status->st_mode))
        pipe_relay_prepare(&file->relay, file->descriptor);
}

void file_close(struct file *file)
{
    if (!file->is_standard_input)
        close(file->descriptor);
    pipe_relay_close(&file->relay);
}

static int poll_until(int descriptor, double deadline)
{
    const double left = deadline > 0 ? deadline - clock_seconds() : 0;
    struct pollfd wanted = {.fd = descriptor, .events = POLLIN};
    return poll(&wanted, 1, left > 0 ? (int)(left * 1000) + 1 : 0);
}

enum flow file_read(struct file *file, struct room *room, double deadline, struct error *error)
{
    const int ready = file->is_regular ? 1 : poll_until(file->descriptor, deadline);
    if (ready == 0)
        return FLOW_IDLE;
    const ssize_t got = ready < 0 ? -1
                                  : pipe_relay_read(&file->relay, file->descriptor, file->offset,
                                                    room->data, room->size);
    if (got < 0 && (errno == EINTR || errno == EAGAIN))
        return FLOW_IDLE;
    if (got < 0) {
        file_fail(error, "read");
        return FLOW_FAILED;
    }
    room_use(room, (size_t)got);
    file->offset += (size_t)got;
    return got ? FLOW_DATA : FLOW_END;
}

/* A mapping would be no faster, and raises SIGBUS when a log is truncated. */
bool file_read_at(const struct file *file, uint64_t offset, struct room room, struct error *error)
{
    assert(file->is_regular);
    const ssize_t got = io_read(file->descriptor, room.data, room.size, offset);
    if (got < 0)
        return file_fail(error, "read");
    return (size_t)got == room.size || fail_shrunk(error);
}

void file_seek(struct file *file, uint64_t offset)
{
    assert(file->is_regular && offset <= file->size);
    lseek(file->descriptor, (off_t)offset, SEEK_SET);
    file->offset = offset;
}

void file_skip_to_size(struct file *file)
{
    if (file->is_standard_input)
        lseek(file->descriptor, (off_t)file->size, SEEK_SET);
}

bool file_check(const struct file *file, bool *grew, struct error *error)
{
    *grew = false;
    if (!file->is_regular)
        return true;
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return file_fail(error, "read");
    *grew = (uint64_t)status.st_size > file->size;
    if ((uint64_t)status.st_size < file->size || (uint64_t)status.st_size < file->mark.size)
        return fail_shrunk(error);
    if ((uint64_t)status.st_size == file->mark.size && status.st_mtime == file->mark.modified)
        return true;
    uint64_t tail_hash = 0;
    return hash_tail(file->descriptor, file->mark.size, &tail_hash, error) &&
           (tail_hash == file->mark.tail_hash ||
            error_set(error, "the file was truncated or rewritten while it was read; run the "
                             "command again"));
}
