#include <config.h>

#include "input/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/clock.h"
#include "hash/murmur.h"

enum {
    /* The most that Linux grants by default. Writer and reader then rarely wait for each other. */
    PIPE_SIZE = 1024 * 1024,
    RELAY_SIZE = 256 * 1024,
    /* Several lines of a log, so that another text is unlikely to match. */
    TAIL_SIZE = 1024,
};

static bool fail(struct error *error, const char *action)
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

static bool is_standard_input(const char *name)
{
    return strcmp(name, "-") == 0;
}

static int open_for_reading(const char *name)
{
    const int flags = O_RDONLY | O_NOCTTY | O_CLOEXEC;
    /* A FIFO with no writer yet would block open(), where no deadline reaches. */
    const int descriptor = open(name, flags | O_NONBLOCK);
    /* A file server holds a lease, and has now been asked to give it up. */
    return descriptor < 0 && errno == EWOULDBLOCK ? open(name, flags) : descriptor;
}

/* Truncation leaves other text there, or a hole if the writer kept its place. The file's start
   would not do, since it may be a hole already. */
static bool hash_tail(int descriptor, uint64_t size, uint64_t *hash, struct error *error)
{
    uint8_t tail[TAIL_SIZE];
    const size_t wanted = size < TAIL_SIZE ? (size_t)size : TAIL_SIZE;
    ssize_t got = 0;
    while (wanted && (got = pread(descriptor, tail, wanted, (off_t)(size - wanted))) < 0)
        if (errno != EINTR)
            return fail(error, "read");
    *hash = murmur_hash((struct text){tail, (size_t)got});
    return true;
}

static bool examine(struct pin *pin, int descriptor, struct error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail(error, "read");
    pin->device = status.st_dev;
    pin->inode = status.st_ino;
    pin->mark = (struct mark){.size = (uint64_t)status.st_size, .modified = status.st_mtime};
    return hash_tail(descriptor, pin->mark.size, &pin->mark.tail_hash, error);
}

bool file_pin(struct pin *pin, const char *name, struct error *error)
{
    struct stat status;
    if ((is_standard_input(name) ? fstat(STDIN_FILENO, &status) : stat(name, &status)) != 0)
        return fail(error, "open");
    errno = EISDIR;
    if (S_ISDIR(status.st_mode))
        return fail(error, "read");
    *pin = (struct pin){.name = name,
                        .device = status.st_dev,
                        .inode = status.st_ino,
                        .is_regular = S_ISREG(status.st_mode),
                        .descriptor = -1};
    if (!pin->is_regular)
        return true;
    if (is_standard_input(name))
        return examine(pin, STDIN_FILENO, error);
    pin->descriptor = open_for_reading(name);
    if (pin->descriptor < 0)
        return fail(error, "open");
    const bool examined = examine(pin, pin->descriptor, error);
    if (!examined)
        file_unpin(pin);
    return examined;
}

void file_unpin(struct pin *pin)
{
    if (pin->descriptor >= 0)
        close(pin->descriptor);
    pin->descriptor = -1;
}

static bool check_identity(const struct pin *pin, const struct stat *status, struct error *error)
{
    errno = ESTALE;
    return (status->st_dev == pin->device && status->st_ino == pin->inode) ||
           error_set(error, "the file was replaced before its turn came; run the command again");
}

bool file_open(struct file *file, struct pin *pin, struct error *error)
{
    *file = (struct file){.is_standard_input = is_standard_input(pin->name), .mark = pin->mark};
    const bool is_reopened = !file->is_standard_input && pin->descriptor < 0;
    if (is_reopened)
        pin->descriptor = open_for_reading(pin->name);
    file->descriptor = file->is_standard_input ? STDIN_FILENO : pin->descriptor;
    pin->descriptor = -1;
    if (file->descriptor < 0)
        return fail(error, "open");

    struct stat status;
    if ((fstat(file->descriptor, &status) != 0 && !fail(error, "read")) ||
        (is_reopened && pin->is_regular && !check_identity(pin, &status, error))) {
        file_close(file);
        return false;
    }
    file->is_regular = pin->is_regular;
    file->size = (uint64_t)status.st_size;
    if (file->is_regular && file->is_standard_input)
        file->offset = (uint64_t)lseek(file->descriptor, 0, SEEK_CUR);
#ifdef F_SETPIPE_SZ
    file->wants_relay = S_ISFIFO(status.st_mode);
    if (S_ISFIFO(status.st_mode))
        fcntl(file->descriptor, F_SETPIPE_SZ, PIPE_SIZE);
#endif
    return true;
}

static void close_relay(struct file *file)
{
    for (size_t i = 0; file->has_relay && i < COUNT_OF(file->relay); i++)
        close(file->relay[i]);
    file->has_relay = false;
}

void file_close(struct file *file)
{
    if (!file->is_standard_input)
        close(file->descriptor);
    close_relay(file);
}

/* Linux locks a pipe while it copies, so writer and reader take turns. If the pages are first moved
   to a pipe of our own, which copies nothing, both can work at once. */
static ssize_t read_some(struct file *file, struct room room)
{
#ifdef F_SETPIPE_SZ
    if (file->wants_relay && file->offset >= PIPE_SIZE) {
        file->wants_relay = false;
        file->has_relay = pipe2(file->relay, O_CLOEXEC) == 0;
        if (file->has_relay)
            fcntl(file->relay[0], F_SETPIPE_SZ, RELAY_SIZE);
    }
    if (file->has_relay) {
        const ssize_t moved =
            splice(file->descriptor, NULL, file->relay[1], NULL, room.size, SPLICE_F_NONBLOCK);
        /* These never wait, so no signal interrupts them. A pipe of packets needs several. */
        for (ssize_t left = moved; left > 0;) {
            const ssize_t got = read(file->relay[0], room.data + (moved - left), (size_t)left);
            if (got < 0)
                return got;
            left -= got;
        }
        if (moved >= 0 || errno == EAGAIN || errno == EINTR)
            return moved;
        /* Some sandboxes forbid splice(). */
        close_relay(file);
    }
#endif
    return read(file->descriptor, room.data, room.size);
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
    const ssize_t got = ready < 0 ? -1 : read_some(file, *room);
    if (got < 0 && (errno == EINTR || errno == EAGAIN))
        return FLOW_IDLE;
    if (got < 0) {
        fail(error, "read");
        return FLOW_FAILED;
    }
    room_use(room, (size_t)got);
    file->offset += (size_t)got;
    return got ? FLOW_DATA : FLOW_END;
}

/* A mapping would be no faster, and raises SIGBUS when a log is truncated. */
bool file_read_at(const struct file *file, uint64_t offset, struct room room, struct error *error)
{
    while (room.size) {
        const ssize_t got = pread(file->descriptor, room.data, room.size, (off_t)offset);
        if (got == 0)
            return fail_shrunk(error);
        if (got < 0 && errno != EINTR)
            return fail(error, "read");
        if (got > 0) {
            room_use(&room, (size_t)got);
            offset += (size_t)got;
        }
    }
    return true;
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
        return fail(error, "read");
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
