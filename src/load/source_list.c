#include <config.h>

#include "load/source_list.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "files/key_names.h"

struct search {
    struct source_list *list;
    struct source_file model;
    struct buffer path;
    struct buffer key;
};

static void append_file(struct source_list *list, struct source_file file)
{
    list->files = memory_grow(list->files, &list->capacity, list->count + 1, sizeof file);
    list->files[list->count++] = file;
}

static bool is_absent(int cause)
{
    return cause == ENOENT || cause == ENOTDIR;
}

/* A {} never stands for a leading dot, but a template may have its own. */
static bool is_draft_or_lock(const char *base)
{
    return base[0] == '.' && strstr(base, ".pfcli-");
}

/* A name that its folder has listed is kept even if it seems to be missing, as it may on NFS while
   it is being replaced. Reading it then retries, or says what is wrong. */
static void take_path(struct search *search, bool was_listed)
{
    const char *path = buffer_string(&search->path);
    struct stat status;
    if (stat(path, &status) == 0 ? S_ISDIR(status.st_mode) : is_absent(errno) && !was_listed)
        return;
    struct arena *texts = &search->list->texts;
    struct source_file file = search->model;
    file.name =
        (const char *)arena_copy(texts, (struct text){search->path.data, search->path.size + 1})
            .data;
    file.key = arena_copy(texts, buffer_text(&search->key));
    append_file(search->list, file);
}

/* Follows the rest of the template from the path. Each call takes at least one {} from it. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool descend(struct search *search, const char *rest, struct error *error)
{
    if (template_slots(rest) == 0) {
        buffer_append(&search->path, text_of(rest));
        take_path(search, !*rest);
        return true;
    }
    const char *part = rest + template_folder_size(rest);
    const struct text pattern = {(const uint8_t *)part, strcspn(part, "/")};
    buffer_append(&search->path, (struct text){(const uint8_t *)rest, (size_t)(part - rest)});
    const size_t path_size = search->path.size;
    const size_t key_size = search->key.size;

    DIR *folder = opendir(path_size ? buffer_string(&search->path) : ".");
    if (!folder && is_absent(errno))
        return true;
    bool done = true;
    for (const struct dirent *entry; folder && done && (errno = 0, entry = readdir(folder));) {
        if (!is_draft_or_lock(entry->d_name) &&
            template_match(pattern, text_of(entry->d_name), &search->key)) {
            buffer_append(&search->path, text_of(entry->d_name));
            done = descend(search, part + pattern.size, error);
        }
        search->path.size = path_size;
        search->key.size = key_size;
    }
    if (done && errno)
        done = error_system(error, path_size ? buffer_string(&search->path) : ".", "list");
    if (folder)
        closedir(folder);
    return done;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct source_file *)left)->name,
                  ((const struct source_file *)right)->name);
}

bool source_list_search(struct source_list *list, const char *template, struct text period,
                        struct error *error)
{
    struct search search = {list, .model = {.key_columns = template_slots(template),
                                            .slots = template_schema(template),
                                            .period = period}};
    const bool done = template_check(template, error) && descend(&search, template, error);
    buffer_free(&search.path);
    buffer_free(&search.key);
    return done;
}

bool source_list_add(struct source_list *list, const char *operand, struct text period,
                     bool ignore_missing, struct error *error)
{
    struct stat status;
    if (template_slots(operand) == 0 || lstat(operand, &status) == 0) {
        append_file(list, (struct source_file){operand, .period = period});
        return true;
    }
    const size_t first = list->count;
    if (!source_list_search(list, operand, period, error))
        return false;
    if (list->count == first)
        return ignore_missing || error_file(error, operand, "no file has such a name");
    qsort(list->files + first, list->count - first, sizeof *list->files, by_name);
    return true;
}

void source_list_free(struct source_list *list)
{
    free(list->files);
    arena_free(&list->texts);
}
