#include <config.h>

#include "store/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "simd/murmur.h"
#include "store/io.h"
#include "store/path.h"

#define DRAFT_SUFFIX ".pfcli-new"

struct draft_name {
    char string[PATH_PART_MAX + 1];
};

static struct draft_name name_draft(const char *base)
{
    struct draft_name name;
    if (snprintf(name.string, sizeof name.string, ".%s" DRAFT_SUFFIX, base) > PATH_PART_MAX)
        snprintf(name.string, sizeof name.string, ".~%016" PRIx64 DRAFT_SUFFIX,
                 murmur_hash(text_of(base)));
    return name;
}

/* EINVAL is for an owner that this user namespace lacks. */
static bool is_not_permitted(int cause)
{
    return cause == EPERM || cause == EINVAL || cause == ENOTSUP;
}

/* The owner goes first, because changing it clears the set-ID bits. */
static bool copy_attributes(int file, const struct stat *original)
{
    if (fchown(file, original->st_uid, original->st_gid) != 0) {
        if (!is_not_permitted(errno))
            return false;
        if (fchown(file, (uid_t)-1, original->st_gid) != 0 && !is_not_permitted(errno))
            return false;
    }
    return fchmod(file, original->st_mode & 07777) == 0 || is_not_permitted(errno);
}

bool draft_write(int folder, const char *base, struct text content, const struct stat *original,
                 bool sync)
{
    const struct draft_name name = name_draft(base);
    const int file =
        io_open(folder, name.string, O_WRONLY | O_CREAT | O_EXCL, original ? 0600 : 0666);
    if (file < 0)
        return false;
    const bool written = io_write(file, content) &&
                         (!original || copy_attributes(file, original)) && (!sync || io_sync(file));
    if (written ? close(file) == 0 : io_close_after(file, false))
        return true;
    const int cause = errno;
    unlinkat(folder, name.string, 0);
    errno = cause;
    return false;
}

bool draft_commit(int folder, const char *base)
{
    const struct draft_name name = name_draft(base);
    return renameat(folder, name.string, folder, base) == 0;
}

bool draft_discard(int folder, const char *base)
{
    const struct draft_name name = name_draft(base);
    return unlinkat(folder, name.string, 0) == 0 || errno == ENOENT;
}
