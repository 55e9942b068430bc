#include <config.h>

#include "files/identity.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "files/path.h"
#include "hash/murmur.h"

/* Linux appends this to a descriptor's link once the file has lost its name. */
#define DELETED " (deleted)"

static struct identity_mark mark_of(const struct stat *status, uint64_t detail)
{
    return (struct identity_mark){(uint64_t)status->st_dev, (uint64_t)status->st_ino, detail, true};
}

static struct identity_mark find_place(const char *name)
{
    char *path = path_resolve(name);
    if (!path)
        return (struct identity_mark){0};
    struct text base = text_of(path_base(path));
    struct stat status;
    const size_t suffix = strlen(DELETED);
    if (base.size > suffix && text_equal(text_after(base, base.size - suffix), text_of(DELETED)) &&
        lstat(path, &status) != 0)
        base.size -= suffix;
    char *folder = path_folder(path);
    const struct identity_mark place = stat(folder, &status) == 0
                                           ? mark_of(&status, murmur_hash(base))
                                           : (struct identity_mark){0};
    free(folder);
    free(path);
    return place;
}

struct identity identity_of(const char *name)
{
    const bool is_stdin = is_stdio_name(name);
    struct stat status;
    if ((is_stdin ? fstat(STDIN_FILENO, &status) : stat(name, &status)) != 0)
        return (struct identity){.place = find_place(name)};
    if (!S_ISREG(status.st_mode))
        return (struct identity){0};
    /* The inode of a file that was just replaced may be given to another. */
    const uint64_t detail = (uint64_t)status.st_size << 32 ^ (uint64_t)status.st_mtime;
    return (struct identity){find_place(is_stdin ? "/dev/fd/0" : name), mark_of(&status, detail)};
}

static int compare_marks(const void *left, const void *right)
{
    const struct identity_mark *a = left;
    const struct identity_mark *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode)
        return a->inode < b->inode ? -1 : 1;
    return (a->detail > b->detail) - (a->detail < b->detail);
}

static bool marks_match(const struct identity_mark *a, const struct identity_mark *b)
{
    return a->is_known && b->is_known && compare_marks(a, b) == 0;
}

bool identity_is_same_version(const struct identity *a, const struct identity *b)
{
    return marks_match(&a->version, &b->version);
}

bool identity_is_same(const struct identity *a, const struct identity *b)
{
    return marks_match(&a->place, &b->place) || identity_is_same_version(a, b);
}

static void add_mark(struct identity_set *set, struct identity_mark mark)
{
    if (!mark.is_known)
        return;
    set->marks = memory_grow(set->marks, &set->capacity, set->count + 1, sizeof mark);
    set->marks[set->count++] = mark;
    set->is_sorted = false;
}

void identity_set_add(struct identity_set *set, const struct identity *identity)
{
    add_mark(set, identity->place);
    add_mark(set, identity->version);
}

static bool has_mark(const struct identity_set *set, const struct identity_mark *mark)
{
    return mark->is_known && bsearch(mark, set->marks, set->count, sizeof *mark, compare_marks);
}

bool identity_set_has(struct identity_set *set, const struct identity *identity)
{
    if (set->count == 0)
        return false;
    if (!set->is_sorted)
        qsort(set->marks, set->count, sizeof *set->marks, compare_marks);
    set->is_sorted = true;
    return has_mark(set, &identity->place) || has_mark(set, &identity->version);
}

void identity_set_free(struct identity_set *set)
{
    free(set->marks);
}
