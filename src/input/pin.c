#include <config.h>

#include "input/pin.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "input/peek.h"

enum {
    /* These are left for inherited files, the inputs being read, and the saves of --every. */
    SPARE_DESCRIPTORS = 256
};

static int open_for_reading(const char *name)
{
    const int flags = O_RDONLY | O_NOCTTY | O_CLOEXEC;
    /* A FIFO with no writer yet would block open(), where no deadline reaches. */
    const int descriptor = open(name, flags | O_NONBLOCK);
    /* A file server holds a lease, and has now been asked to give it up. */
    return descriptor < 0 && errno == EWOULDBLOCK ? open(name, flags) : descriptor;
}

void pin_release(struct pin *pin)
{
    if (pin->descriptor >= 0)
        close(pin->descriptor);
    pin->descriptor = -1;
}

static bool examine(struct pin *pin, int descriptor, struct error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return file_fail(error, "read");
    pin->device = status.st_dev;
    pin->inode = status.st_ino;
    return file_mark(&pin->mark, descriptor, &status, error);
}

bool pin_take(struct pin *pin, const char *name, uint64_t room, struct error *error)
{
    *pin = (struct pin){.name = name, .descriptor = -1};
    struct stat status;
    if ((is_stdio_name(name) ? fstat(STDIN_FILENO, &status) : stat(name, &status)) != 0)
        return file_fail(error, "open");
    if (S_ISDIR(status.st_mode))
        return error_folder(error, name, "");
    pin->device = status.st_dev;
    pin->inode = status.st_ino;
    pin->is_regular = S_ISREG(status.st_mode);
    if (!pin->is_regular)
        return true;
    if (is_stdio_name(name))
        return examine(pin, STDIN_FILENO, error);
    pin->descriptor = open_for_reading(name);
    if (pin->descriptor < 0)
        return file_fail(error, "open");
    const bool examined = examine(pin, pin->descriptor, error);
    if (!examined || (uint64_t)pin->descriptor >= room)
        pin_release(pin);
    return examined;
}

uint64_t pin_make_room(size_t count)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return 0;
    const rlim_t wanted = (rlim_t)count + 2 * (rlim_t)SPARE_DESCRIPTORS;
    const struct rlimit raised = {wanted < limit.rlim_max ? wanted : limit.rlim_max,
                                  limit.rlim_max};
    if (limit.rlim_cur < raised.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0)
        limit = raised;
    return limit.rlim_cur / 2 > SPARE_DESCRIPTORS ? limit.rlim_cur - SPARE_DESCRIPTORS
                                                  : limit.rlim_cur / 2;
}

static bool check_identity(const struct pin *pin, const struct stat *status, struct error *error)
{
    errno = ESTALE;
    return (status->st_dev == pin->device && status->st_ino == pin->inode) ||
           error_set(error, "the file was replaced before its turn came; run the command again");
}

static int copy_from_start(int descriptor)
{
    return lseek(descriptor, 0, SEEK_SET) < 0 ? -1 : fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

bool pin_open(struct pin *pin, struct file *file, struct error *error)
{
    if (!pin->is_regular && peek_take_stream(pin, file))
        return true;
    *file = (struct file){.descriptor = pin->descriptor,
                          .is_standard_input = is_stdio_name(pin->name),
                          .is_regular = pin->is_regular,
                          .mark = pin->mark};
    const bool is_reopened = !file->is_standard_input && pin->descriptor < 0;
    if (file->is_standard_input)
        file->descriptor = STDIN_FILENO;
    else if (is_reopened)
        file->descriptor = open_for_reading(pin->name);
    else if (pin->is_reused)
        file->descriptor = copy_from_start(pin->descriptor);
    else
        pin->descriptor = -1;
    if (file->descriptor < 0)
        return file_fail(error, "open");

    struct stat status;
    if ((fstat(file->descriptor, &status) != 0 && !file_fail(error, "read")) ||
        (is_reopened && pin->is_regular && !check_identity(pin, &status, error))) {
        file_close(file);
        return false;
    }
    file->size = (uint64_t)status.st_size;
    if (file->is_regular && file->is_standard_input)
        file->offset = (uint64_t)lseek(file->descriptor, 0, SEEK_CUR);
    return true;
}
