#include <config.h>

#include "save/attributes.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "save/acl.h"

/* The errno for an ACL with an ID that this user namespace lacks. No call on files gives it. To
   leave the entry out would take rights away, or lift a ban. */
#define UNMAPPED_ID EIDRM

/* EINVAL is for an owner that this user namespace lacks. */
static bool is_not_permitted(int cause)
{
    return cause == EPERM || cause == EACCES || cause == EINVAL || cause == ENOTSUP;
}

/* A group that is not the original's gets no more than its members had as others. */
static bool apply_mode(int file, const struct stat *original, const struct stat *now)
{
    mode_t mode = original->st_mode & 07777;
    if (now->st_gid != original->st_gid)
        mode &= ~(mode_t)(S_ISGID | S_IRWXG) | (mode & S_IRWXO) << 3;
    return fchmod(file, mode) == 0 || is_not_permitted(errno);
}

#ifdef __linux__

#include <fcntl.h>
#include <linux/limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/xattr.h>

#define POSIX_ACL "system.posix_acl_access"
#define NFS4_ACL "system.nfs4_acl"

static bool is_acl(const char *name)
{
    return strcmp(name, POSIX_ACL) == 0 || strcmp(name, NFS4_ACL) == 0;
}

/* These attributes vouch for the old content, and a write in place would void them too. */
static bool is_tied_to_content(const char *name)
{
    return strcmp(name, "security.capability") == 0 || strcmp(name, "security.ima") == 0 ||
           strcmp(name, "security.evm") == 0;
}

static bool read_value(struct buffer *extended, int file, const char *name)
{
    const size_t head = strlen(name) + 1;
    uint8_t *entry = buffer_reserve(extended, head + sizeof(size_t) + XATTR_SIZE_MAX);
    const ssize_t got = fgetxattr(file, name, entry + head + sizeof(size_t), XATTR_SIZE_MAX);
    if (got < 0)
        return errno == ENODATA || (!is_acl(name) && is_not_permitted(errno));
    const size_t size = (size_t)got;
    memcpy(entry, name, head);
    memcpy(entry + head, &size, sizeof size);
    extended->size += head + sizeof size + size;
    return true;
}

/* To fchown(), this means no change. */
#define NO_ID UINT32_MAX

/* Adds up the last number of each line. A file that cannot be read gives NO_ID. */
static uint32_t sum_last_numbers(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return NO_ID;
    uint32_t sum = 0;
    for (char line[64]; fgets(line, sizeof line, file);) {
        const char *space = strrchr(line, ' ');
        sum += (uint32_t)strtoul(space ? space : line, NULL, 10);
    }
    fclose(file);
    return sum;
}

/* The ID that stat() shows for those that this user namespace lacks, or NO_ID if it has them all.
   Each line of a map ends in the length of a range. */
static uint32_t find_stand_in(const char *map, const char *setting)
{
    return sum_last_numbers(map) == UINT32_MAX ? NO_ID : sum_last_numbers(setting);
}

static uint32_t stand_in_user;
static uint32_t stand_in_group;

static void find_stand_ins(void)
{
    stand_in_user = find_stand_in("/proc/self/uid_map", "/proc/sys/kernel/overflowuid");
    stand_in_group = find_stand_in("/proc/self/gid_map", "/proc/sys/kernel/overflowgid");
}

/* The stand-in, usually 65534, may be mapped too, and a file must not pass to it by mistake. Only
   an owner that is mapped lets anyone set O_NOATIME. Nothing tells the same of a group, which is
   therefore believed only along with such an owner, as in nobody:nogroup. */
static void forget_unmapped_ids(struct stat *status, int file)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_stand_ins);
    if (status->st_uid == stand_in_user) {
        if (fcntl(file, F_SETFL, O_NOATIME) == 0)
            return;
        status->st_uid = NO_ID;
    }
    if (status->st_gid == stand_in_group)
        status->st_gid = NO_ID;
}

bool attributes_read(struct attributes *attributes, int file)
{
    forget_unmapped_ids(&attributes->status, file);
    attributes->extended.size = 0;
    /* Most files have no extended attributes, and asking for the size spares the kernel an
       allocation. */
    ssize_t size = flistxattr(file, NULL, 0);
    if (size <= 0)
        return size == 0 || errno == ENOTSUP;
    struct buffer list = {0};
    char *names = (char *)buffer_reserve(&list, XATTR_LIST_MAX);
    size = flistxattr(file, names, XATTR_LIST_MAX);
    bool is_read = size >= 0;
    for (const char *name = names; is_read && name < names + size; name += strlen(name) + 1)
        is_read = is_tied_to_content(name) || read_value(&attributes->extended, file, name);
    buffer_free(&list);
    return is_read;
}

struct extended {
    const char *name;
    struct text value;
};

/* Sets all but the ACL, which it leaves in `acl`. */
static bool apply_extended(struct text rest, int file, struct extended *acl)
{
    while (rest.size) {
        struct extended item = {.name = (const char *)rest.data};
        rest = text_after(rest, strlen(item.name) + 1);
        memcpy(&item.value.size, rest.data, sizeof(size_t));
        item.value.data = rest.data + sizeof(size_t);
        rest = text_after(rest, sizeof(size_t) + item.value.size);
        if (is_acl(item.name))
            *acl = item;
        else if (fsetxattr(file, item.name, item.value.data, item.value.size, 0) != 0 &&
                 !is_not_permitted(errno))
            return false;
    }
    return true;
}

/* The mode would bring to life the entries that the folder's default ACL gave the file. */
static bool remove_inherited_acl(int file)
{
    if (fgetxattr(file, POSIX_ACL, NULL, 0) < 0)
        return errno == ENODATA || errno == ENOTSUP;
    return fremovexattr(file, POSIX_ACL) == 0;
}

static bool apply_posix_acl(int file, struct text acl, const struct stat *original,
                            const struct stat *now)
{
    struct buffer adapted = {0};
    acl_adapt(&adapted, acl, original, now);
    const bool is_set = fsetxattr(file, POSIX_ACL, adapted.data, adapted.size, 0) == 0;
    if (!is_set && errno == EINVAL)
        errno = UNMAPPED_ID;
    buffer_free(&adapted);
    /* The mode's group bits are now the ACL's mask, whatever the group is. */
    return is_set && apply_mode(file, original, original);
}

static bool apply_rest(const struct attributes *attributes, int file, const struct stat *now)
{
    const struct stat *original = &attributes->status;
    struct extended acl = {0};
    if (!apply_extended(buffer_text(&attributes->extended), file, &acl))
        return false;
    if (!acl.name)
        return remove_inherited_acl(file) && apply_mode(file, original, now);
    if (strcmp(acl.name, POSIX_ACL) == 0)
        return apply_posix_acl(file, acl.value, original, now);
    /* An NFSv4 ACL sets the mode, and a change of mode would rewrite it. */
    return fsetxattr(file, acl.name, acl.value.data, acl.value.size, 0) == 0 &&
           (now->st_gid == original->st_gid || apply_mode(file, original, now));
}

#else

bool attributes_read(struct attributes *attributes, int file)
{
    (void)attributes;
    (void)file;
    return true;
}

static bool apply_rest(const struct attributes *attributes, int file, const struct stat *now)
{
    return apply_mode(file, &attributes->status, now);
}

#endif

/* The owner goes first, because changing it clears the set-ID bits. */
bool attributes_apply(const struct attributes *attributes, int file)
{
    const struct stat *original = &attributes->status;
    const bool is_given = fchown(file, original->st_uid, original->st_gid) == 0;
    if (is_given && original->st_uid != (uid_t)-1 && original->st_gid != (gid_t)-1)
        return apply_rest(attributes, file, original);
    struct stat now;
    return (is_given ||
            (is_not_permitted(errno) &&
             (fchown(file, (uid_t)-1, original->st_gid) == 0 || is_not_permitted(errno)))) &&
           fstat(file, &now) == 0 && apply_rest(attributes, file, &now);
}

bool attributes_refuse_write(const char *name, struct error *error)
{
    if (errno != UNMAPPED_ID)
        return error_system(error, name, "write");
    return error_file(error, name,
                      "cannot keep its ACL, which names a user or group that is not mapped in this "
                      "user namespace; it is left as it is: map that ID, or save from outside");
}

void attributes_free(struct attributes *attributes)
{
    buffer_free(&attributes->extended);
}
