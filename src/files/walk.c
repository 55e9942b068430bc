#include <config.h>

#include "files/walk.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"

struct walk {
    const struct walk_rule *rule;
    struct arena *texts;
    struct walk_file *files;
    size_t count;
    size_t capacity;
    struct buffer path;
    struct buffer values;
};

static bool is_absent(int cause)
{
    return cause == ENOENT || cause == ENOTDIR;
}

static void add_file(struct walk *walk, const char *path, int cause)
{
    walk->files = memory_grow(walk->files, &walk->capacity, walk->count + 1, sizeof *walk->files);
    const struct text name = {(const uint8_t *)path, strlen(path) + 1};
    walk->files[walk->count++] = (struct walk_file){
        (const char *)arena_copy(walk->texts, name).data,
        arena_copy(walk->texts, buffer_text(&walk->values)),
        cause,
    };
}

/* A name that its folder has listed is kept even if it seems to be missing, as it may on NFS while
   it is being replaced. Reading it then retries, or says what is wrong. */
static void take_path(struct walk *walk, bool was_listed)
{
    const char *path = buffer_string(&walk->path);
    struct stat status;
    if (stat(path, &status) == 0 ? !S_ISDIR(status.st_mode) : !is_absent(errno) || was_listed)
        add_file(walk, path, 0);
}

/* Moves the parts before the next pattern to the path. Returns its size, or 0 if there is none. */
static size_t pass_plain_parts(struct walk *walk, const char **rest)
{
    while (**rest) {
        struct text part = {(const uint8_t *)*rest, strcspn(*rest, "/")};
        if (part.size && walk->rule->is_pattern(part))
            return part.size;
        part.size += (*rest)[part.size] == '/';
        buffer_append(&walk->path, part);
        *rest += part.size;
    }
    return 0;
}

/* Follows the rest of the name from the path. Each call takes one pattern from it. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void descend(struct walk *walk, const char *rest)
{
    const bool was_listed = !*rest;
    const size_t pattern_size = pass_plain_parts(walk, &rest);
    if (pattern_size == 0) {
        take_path(walk, was_listed);
        return;
    }
    const struct text pattern = {(const uint8_t *)rest, pattern_size};
    const size_t path_size = walk->path.size;
    const size_t values_size = walk->values.size;

    DIR *folder = opendir(path_size ? buffer_string(&walk->path) : ".");
    if (!folder && is_absent(errno))
        return;
    rest += pattern_size;
    for (const struct dirent *entry; folder && (errno = 0, entry = readdir(folder));) {
        const char *base = entry->d_name;
        if (strcmp(base, ".") != 0 && strcmp(base, "..") != 0 &&
            walk->rule->match(pattern, base, &walk->values)) {
            buffer_append(&walk->path, text_of(base));
            if (!*rest && entry->d_type == DT_REG)
                add_file(walk, buffer_string(&walk->path), 0);
            else
                descend(walk, rest);
        }
        walk->path.size = path_size;
        walk->values.size = values_size;
    }
    const int cause = errno;
    if (cause)
        add_file(walk, path_size ? buffer_string(&walk->path) : ".", cause);
    if (folder)
        closedir(folder);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct walk_file *)left)->name, ((const struct walk_file *)right)->name);
}

struct walk_file *walk_find(const char *name, const struct walk_rule *rule, struct arena *texts,
                            size_t *count)
{
    struct walk walk = {rule, .texts = texts};
    buffer_reserve(&walk.values, 1);
    descend(&walk, name);
    assert(walk.values.size == 0);
    if (walk.count)
        qsort(walk.files, walk.count, sizeof *walk.files, by_name);
    buffer_free(&walk.path);
    buffer_free(&walk.values);
    *count = walk.count;
    return walk.files;
}

bool walk_check(const struct walk_file *file, struct error *error)
{
    errno = file->cause;
    return !file->cause || error_system(error, file->name, "list");
}
