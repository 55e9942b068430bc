#include <config.h>

#include "save/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "files/io.h"
#include "files/mount.h"
#include "files/path.h"

enum {
    /* syncfs() also waits for other programs' data, so it must replace many calls to pay. */
    BULK_FROM = 32,

    LOCK_SECONDS = 60,
    FIRST_PAUSE_NANOSECONDS = 250 * 1000,
    LONGEST_PAUSE_NANOSECONDS = 16 * 1000 * 1000,
};

bool folder_prefers_bulk(size_t count)
{
    return count >= BULK_FROM;
}

bool folder_finish_syncs(struct folder_syncer *syncer)
{
    if (!syncer->pending)
        return true;
    syncer->pending = false;
    if (io_close_after(syncer->descriptor, mount_sync(syncer->descriptor)))
        return true;
    syncer->has_failed = true;
    return false;
}

/* Some file systems cannot sync a folder, and say so with EINVAL. */
static bool sync_alone(int folder)
{
    return io_sync(folder) || errno == EINVAL;
}

bool folder_sync(struct folder_syncer *syncer, int folder)
{
    if (!syncer->in_bulk)
        return sync_alone(folder);

    struct stat status;
    if (fstat(folder, &status) != 0)
        return false;
    if (syncer->pending && syncer->device == status.st_dev)
        return true;
    if (!mount_can_sync(folder))
        return sync_alone(folder);
    if (!folder_finish_syncs(syncer))
        return false;
    /* The folder is opened anew, because dup() would keep it locked. */
    syncer->descriptor = io_open_folder(folder, ".");
    syncer->device = status.st_dev;
    syncer->pending = syncer->descriptor >= 0;
    return syncer->pending;
}

bool folder_refuse_unsynced(const char *name, struct error *error)
{
    return error_file(error, name, "saved, but a crash may undo that: cannot sync its folder: %s",
                      strerror(errno));
}

static bool make_one(const char *path, struct folder_syncer *syncer)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return true;
    /* Another writer may have made the folder since, and not synced it yet. */
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        return false;
    const int parent = io_open_parent(path);
    return parent >= 0 && io_close_after(parent, folder_sync(syncer, parent));
}

bool folder_make(const char *path, struct folder_syncer *syncer)
{
    struct buffer prefix = {0};
    bool made = true;
    for (const char *at = path; made && *at; at++) {
        buffer_push(&prefix, (uint8_t)*at);
        if (at[1] == '/' || at[1] == '\0')
            made = make_one(buffer_string(&prefix), syncer);
    }
    buffer_free(&prefix);
    return made;
}

bool folder_visit(int folder, bool (*visit)(int folder, const char *name))
{
    const int descriptor = io_open_folder(folder, ".");
    if (descriptor < 0)
        return false;
    DIR *listing = fdopendir(descriptor);
    if (!listing)
        return io_close_after(descriptor, false);
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry || !visit(folder, entry->d_name))
            break;
    }
    const int cause = errno;
    closedir(listing);
    errno = cause;
    return cause == 0;
}

bool folder_pause(struct folder_wait *wait, const char *name, struct error *error)
{
    if (wait->nanoseconds == 0)
        *wait = (struct folder_wait){clock_seconds() + LOCK_SECONDS, FIRST_PAUSE_NANOSECONDS};
    if (clock_seconds() >= wait->deadline)
        return error_file(error, name, "another process has kept its folder locked for %d s",
                          LOCK_SECONDS);
    nanosleep(&(struct timespec){.tv_nsec = wait->nanoseconds}, NULL);
    if (wait->nanoseconds < LONGEST_PAUSE_NANOSECONDS)
        wait->nanoseconds *= 2;
    return true;
}

/* Polls, because only a signal can end a blocking flock(), and signals belong to the caller. */
static bool wait_for_lock(int folder, const char *name, struct error *error)
{
    struct folder_wait wait = {0};
    while (flock(folder, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK && errno != EINTR)
            return error_system(error, name, "lock its folder");
        if (!folder_pause(&wait, name, error))
            return false;
    }
    return true;
}

int folder_lock(const char *path, const char *name, struct error *error)
{
    const int folder = io_open_parent(path);
    if (folder < 0) {
        error_system(error, name, "open its folder");
    } else if (!wait_for_lock(folder, name, error)) {
        close(folder);
        return -1;
    }
    return folder;
}

int folder_try_lock(const char *path)
{
    const int folder = io_open_parent(path);
    if (folder < 0 || flock(folder, LOCK_EX | LOCK_NB) == 0)
        return folder;
    close(folder);
    return -1;
}
