#include <config.h>

#include "input/writers.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <sys/stat.h>

#ifdef __linux__
#include <sys/vfs.h>

/* From statfs(2). */
#define TYPE_NFS 0x6969U
#define TYPE_CIFS 0xff534d42U
#define TYPE_SMB2 0xfe534d42U
#define TYPE_FUSE 0x65735546U
#define TYPE_9P 0x01021997U

static uint32_t file_system_of(int descriptor)
{
    struct statfs status;
    return fstatfs(descriptor, &status) == 0 ? (uint32_t)status.f_type : 0;
}

/* Linux grants a read lease only while nobody has the file open for writing. */
static enum writers ask_for_lease(int descriptor)
{
    const uint32_t type = file_system_of(descriptor);
    /* A writer that opens the file during the lease sends SIGIO, which would end the process. */
    signal(SIGIO, SIG_IGN);
    if (fcntl(descriptor, F_SETLEASE, F_RDLCK) == 0) {
        fcntl(descriptor, F_SETLEASE, F_UNLCK);
        /* These know nothing of writers on the far side of the mount. */
        return type == TYPE_FUSE || type == TYPE_9P ? WRITERS_UNKNOWN : WRITERS_NONE;
    }
    /* These also refuse whenever the server has not delegated the file. */
    if (type == TYPE_NFS || type == TYPE_CIFS || type == TYPE_SMB2)
        return WRITERS_UNKNOWN;
    return errno == EAGAIN ? WRITERS_SOME : WRITERS_UNKNOWN;
}
#else
static enum writers ask_for_lease(int descriptor)
{
    (void)descriptor;
    return WRITERS_UNKNOWN;
}
#endif

enum writers writers_of(int descriptor)
{
    if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY)
        return ask_for_lease(descriptor);
    /* Standard input is itself open for writing, which hides any other writer. If it has no name,
       it is a temporary file that was filled for this run. */
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_nlink == 0 ? WRITERS_NONE : WRITERS_UNKNOWN;
}
