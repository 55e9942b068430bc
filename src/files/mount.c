#include <config.h>

#include "files/mount.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "files/io.h"

#if defined __linux__ && defined HAVE_SYNCFS

#include <sys/utsname.h>
#include <sys/vfs.h>

bool mount_is_cached(int folder)
{
    static const uint32_t local_types[] = {
        0x0000ef53, /* ext2, ext3, ext4 */
        0x58465342, /* XFS */
        0x9123683e, /* Btrfs */
        0xf2f52010, /* F2FS */
        0x01021994, /* tmpfs */
        0x794c7630, /* overlay */
    };
    struct statfs status;
    if (fstatfs(folder, &status) != 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(local_types); i++)
        if ((uint32_t)status.f_type == local_types[i])
            return false;
    return true;
}

/* On FUSE, syncfs() succeeds and does nothing. Before Linux 5.8 it hid failed writes. */
bool mount_can_sync(int folder)
{
    struct utsname system;
    return !mount_is_cached(folder) && uname(&system) == 0 &&
           strverscmp(system.release, "5.8") >= 0;
}

bool mount_sync(int folder)
{
    return syncfs(folder) == 0;
}

/* Before it makes a link, Linux looks the new name up afresh. A link to a folder then always fails,
   so nothing changes. */
void mount_refresh_name(int folder, const char *name)
{
    const int refused = linkat(folder, ".", folder, name, 0);
    (void)refused;
}

/* FUSE can give a file and its successor one page cache, which a reader of the old one refills. */
static bool bypass_pages(int file)
{
    static const uint32_t fuse_type = 0x65735546;
    struct statfs status;
    return fstatfs(file, &status) != 0 || (uint32_t)status.f_type != fuse_type ||
           fcntl(file, F_SETFL, O_DIRECT) == 0 || errno == EINVAL;
}

#else

static bool bypass_pages(int file)
{
    (void)file;
    return true;
}

bool mount_is_cached(int folder)
{
    (void)folder;
    return true;
}

bool mount_can_sync(int folder)
{
    (void)folder;
    return false;
}

bool mount_sync(int folder)
{
    (void)folder;
    errno = ENOSYS;
    return false;
}

void mount_refresh_name(int folder, const char *name)
{
    (void)folder;
    (void)name;
}

#endif

bool mount_parent_is_cached(const char *path)
{
    const int folder = io_open_parent(path);
    return folder >= 0 && io_close_after(folder, mount_is_cached(folder));
}

bool mount_refresh_file(int file, struct stat *status)
{
#ifdef HAVE_STATX
    /* An old kernel lacks the call, and an old sandbox forbids it. */
    struct statx fresh;
    if (statx(file, "", AT_EMPTY_PATH | AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &fresh) != 0 &&
        errno != ENOSYS && errno != EPERM && errno != EINVAL)
        return false;
#endif
    return fstat(file, status) == 0 && bypass_pages(file);
}
