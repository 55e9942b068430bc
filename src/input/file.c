#include <config.h>

#include "input/file.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/threads.h"
#include "files/io.h"
#include "hash/murmur.h"

enum {
    /* The tail holds several lines of a log, so that another text is unlikely to match. */
    TAIL_SIZE = 1024,
    SPIN_BURST_MIN = 16 * 1024,
    SPIN_PENALTY_MAX = 64,
};

/* A writer or a reader of a pipe is fast if it handles this many bytes a second. */
#define FAST_RATE 1e9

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

void file_close(struct file *file)
{
    if (!file->is_standard_input)
        close(file->descriptor);
    buffer_free(&file->surplus);
}

static int poll_until(int descriptor, double deadline)
{
    const double left = deadline > 0 ? deadline - clock_seconds() : 0;
    struct pollfd wanted = {.fd = descriptor, .events = POLLIN};
    return poll(&wanted, 1, left > 0 ? (int)(left * 1000) + 1 : 0);
}

static double time_for(size_t bytes)
{
    return (double)bytes / FAST_RATE;
}

/* A fast writer refills a pipe in less time than it takes to sleep and be woken, so the reader
   spins for as long as such a writer needs for what was last read. Each time that no data comes, it
   skips twice as many spins as the time before. Returns as poll() does. */
static int spin_for_data(struct file *file)
{
    if (file->burst_size < SPIN_BURST_MIN || threads_count(0, 2) < 2)
        return 0;
    if (file->spins_to_skip) {
        file->spins_to_skip--;
        return 0;
    }
    const double end = clock_seconds() + time_for(min_size(file->burst_size, IO_PIPE_READ_MIN));
    int ready;
    do
        ready = poll_until(file->descriptor, 0);
    while (ready == 0 && clock_seconds() < end);
    if (ready)
        file->spin_penalty /= 2;
    else if (file->spin_penalty < SPIN_PENALTY_MAX)
        file->spin_penalty = 2 * file->spin_penalty + 1;
    file->spins_to_skip = ready ? 0 : file->spin_penalty;
    return ready;
}

/* As read(), but fails with EAGAIN at the deadline. The pipe is neither enlarged nor spliced from:
   a writer that uses vmsplice() reuses its pages once they must have left a pipe of that size. */
static ssize_t read_in_time(struct file *file, struct file_room room, double deadline)
{
    if (deadline > 0)
        file->is_kept_up_with = clock_seconds() < file->last_read_time + time_for(file->burst_size);
    int ready = poll_until(file->descriptor, 0);
    if (ready == 0 && (ready = spin_for_data(file)) == 0)
        ready = poll_until(file->descriptor, deadline);
    if (ready == 0)
        errno = EAGAIN;
    const ssize_t got = ready > 0 ? read(file->descriptor, room.data, room.size) : -1;
    if (got > 0) {
        file->last_read_time = clock_seconds();
        file->burst_size = (deadline > 0 ? 0 : file->burst_size) + (size_t)got;
    }
    return got;
}

/* As read_in_time(), for a room of any size. */
static ssize_t read_stream(struct file *file, struct file_room room, double deadline)
{
    struct buffer *surplus = &file->surplus;
    if (file->surplus_used == surplus->size) {
        if (file->has_ended)
            return 0;
        if (room.size >= IO_PIPE_READ_MIN && !file->keeps_all)
            return read_in_time(file, room, deadline);
        if (!file->keeps_all)
            surplus->size = file->surplus_used = 0;
        const struct file_room larger = {buffer_reserve(surplus, IO_PIPE_READ_MIN),
                                         IO_PIPE_READ_MIN};
        const ssize_t got = read_in_time(file, larger, deadline);
        file->has_ended = got == 0;
        if (got <= 0)
            return got;
        surplus->size += (size_t)got;
    }
    const size_t size = min_size(room.size, surplus->size - file->surplus_used);
    memcpy(room.data, surplus->data + file->surplus_used, size);
    file->surplus_used += size;
    return (ssize_t)size;
}

enum flow file_read(struct file *file, struct file_room *room, double deadline, struct error *error)
{
    const ssize_t got = file->is_regular ? read(file->descriptor, room->data, room->size)
                                         : read_stream(file, *room, deadline);
    if (got < 0 && (errno == EINTR || errno == EAGAIN))
        return FLOW_IDLE;
    if (got < 0) {
        file_fail(error, "read");
        return FLOW_FAILED;
    }
    file_room_use(room, (size_t)got);
    file->offset += (size_t)got;
    return got ? FLOW_DATA : FLOW_END;
}

/* A mapping raises SIGBUS when a log is truncated. Copying out of one is at most 5% faster than
   this, and up to 15% slower for a file that is cached in single pages, as logs are. */
bool file_read_at(const struct file *file, uint64_t offset, struct file_room room,
                  struct error *error)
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
