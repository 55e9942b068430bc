#include <config.h>

#include "files/path.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LINKS_MAX = 40,
    LINK_SIZE_MAX = 4096,
};

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

struct text path_folder_spelling(const char *path)
{
    return (struct text){(const uint8_t *)path, (size_t)(path_base(path) - path)};
}

char *path_folder(const char *path)
{
    struct text folder = path_folder_spelling(path);
    while (folder.size > 1 && folder.data[folder.size - 1] == '/')
        folder.size--;
    struct buffer copy = {0};
    buffer_append(&copy, folder.size ? folder : text_of("."));
    return buffer_string(&copy);
}

bool path_names_folder(const char *path)
{
    const char *base = path_base(path);
    return base[0] == '\0' || strcmp(base, ".") == 0 || strcmp(base, "..") == 0;
}

/* Returns 0 or an errno. */
static int follow_links(struct buffer *path)
{
    for (int links = 0; links < LINKS_MAX; links++) {
        char link[LINK_SIZE_MAX];
        const char *name = buffer_string(path);
        const ssize_t size = readlink(name, link, sizeof link);
        if (size < 0)
            return errno == EINVAL || errno == ENOENT ? 0 : errno;
        if ((size_t)size == sizeof link)
            return ENAMETOOLONG;

        /* The kernel may refuse a stranger's link in a sticky folder, and then so do we. */
        struct stat status;
        const bool exists = stat(name, &status) == 0;
        if (!exists && errno != ENOENT)
            return errno;
        /* /dev/stdout leads to "pipe:[N]", which would pass for a missing file. */
        if (exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
            return 0;
        path->size = size && link[0] == '/' ? 0 : (size_t)(path_base(name) - name);
        buffer_append(path, (struct text){(const uint8_t *)link, (size_t)size});
    }
    return ELOOP;
}

char *path_resolve(const char *path)
{
    struct buffer resolved = {0};
    buffer_append(&resolved, text_of(path));
    const int failure = follow_links(&resolved);
    if (!failure)
        return buffer_string(&resolved);
    buffer_free(&resolved);
    errno = failure;
    return NULL;
}
