/* What a file system can be trusted with, and ways past its caches. */
#ifndef PFCLI_FILES_MOUNT_H
#define PFCLI_FILES_MOUNT_H

#include <stdbool.h>
#include <sys/stat.h>

/* Through FUSE or NFS, a file that is being replaced can seem to vanish or to be cut short. It is
   read again up to this many times. */
enum {
    MOUNT_REREADS_MAX = 32
};

/* Whether the kernel may show names and sizes that another mount has since changed. That is assumed
   of every file system but the common local ones. */
bool mount_is_cached(int folder);

/* The same for the folder that holds `path`. False if that cannot be opened. */
bool mount_parent_is_cached(const char *path);

/* Whether mount_sync() is known to make all files durable, and to report a write that failed. */
bool mount_can_sync(int folder);

/* Syncs the folder's whole file system. Fails with errno set. */
bool mount_sync(int folder);

/* Makes the kernel ask again what the name leads to. */
void mount_refresh_name(int folder, const char *name);

/* As fstat(), but asks again, and keeps later reads from an old size or content. */
bool mount_refresh_file(int file, struct stat *status);

#endif
