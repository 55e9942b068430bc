#include <config.h>

#include "save/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "files/io.h"
#include "files/mount.h"
#include "files/path.h"
#include "hash/murmur.h"
#include "save/folder.h"

#define DRAFT_PREFIX ".~"
#define DRAFT_SUFFIX ".pfcli-new"

struct draft_name {
    char string[PATH_PART_MAX + 1];
};

static struct draft_name name_draft(struct draft draft)
{
    struct draft_name name;
    if (snprintf(name.string, sizeof name.string, DRAFT_PREFIX "%016" PRIx64 ".%s" DRAFT_SUFFIX,
                 draft.token, draft.base) > PATH_PART_MAX)
        snprintf(name.string, sizeof name.string,
                 DRAFT_PREFIX "%016" PRIx64 "~%016" PRIx64 DRAFT_SUFFIX, draft.token,
                 murmur_hash(text_of(draft.base)));
    return name;
}

static bool is_draft_name(const char *name)
{
    return text_starts(text_of(name), DRAFT_PREFIX) &&
           strcmp(strrchr(name, '.'), DRAFT_SUFFIX) == 0;
}

bool draft_write(struct draft draft, struct text content, const struct attributes *original,
                 bool sync)
{
    const struct draft_name name = name_draft(draft);
    const int file =
        io_open(draft.folder, name.string, O_WRONLY | O_CREAT | O_EXCL, original ? 0600 : 0666);
    if (file < 0)
        return false;
    const bool written = io_write(file, content) &&
                         (!original || attributes_apply(original, file)) &&
                         (!sync || io_sync(file));
    return io_finish_new(draft.folder, name.string, file, written);
}

bool draft_commit(struct draft draft, bool is_cached)
{
    const struct draft_name name = name_draft(draft);
    /* libfuse moves a target that is open aside before it finds out that the draft is gone. */
    if (is_cached)
        mount_refresh_name(draft.folder, name.string);
    return renameat(draft.folder, name.string, draft.folder, draft.base) == 0;
}

bool draft_discard(struct draft draft)
{
    return io_remove(draft.folder, name_draft(draft).string);
}

/* EPERM is for another user's draft in a sticky folder. */
static bool discard_if_draft(int folder, const char *name)
{
    return !is_draft_name(name) || io_remove(folder, name) || errno == EPERM;
}

bool draft_discard_all(int folder)
{
    return folder_visit(folder, discard_if_draft);
}
