#include <config.h>

#include "save/save.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/slices.h"
#include "files/path.h"
#include "files/slotted_name.h"
#include "save/locked_pass.h"
#include "save/old_content.h"

enum {
    /* A file's keys and sketches take up to this many times its size while they are merged. */
    FILE_EXPANSION = 16,
    /* Threads are used only for jobs within this fraction of the memory limit, so that success does
       not depend on -j. */
    MEMORY_FRACTION = 8,
};

bool save_suits_thread(const struct save *save, int folder, const char *path)
{
    struct stat status;
    if (fstatat(folder, path, &status, 0) != 0)
        return errno == ENOENT;
    return (uint64_t)status.st_size <=
           memory_limit() / MEMORY_FRACTION / FILE_EXPANSION / save->thread_count;
}

static size_t count_threads(const struct save *save, const struct save_item *items, size_t count)
{
    if (count < 2 || save->reviser.revise)
        return 1;
    size_t keys = 0;
    uint64_t memory = 0;
    for (const struct save_item *item = items; item < items + count; item++) {
        keys += item->group_count;
        for (size_t i = 0; i < item->group_count; i++) {
            if (i + PREFETCH_DISTANCE < item->group_count)
                group_prefetch(item->groups[i + PREFETCH_DISTANCE]);
            const struct group *group = item->groups[i];
            memory += sizeof *group + group_key(group).size + sketch_memory(&group->sketch);
        }
    }
    return memory > memory_limit() / MEMORY_FRACTION
               ? 1
               : min_size(count, slices_count(keys, save->threads));
}

void save_item_describe(const struct save_item *item, struct sketch_description *description)
{
    for (size_t i = 0; i < item->group_count; i++) {
        if (sketch_is_empty(&item->groups[i]->sketch))
            continue;
        const struct sketch_description own = sketch_description(&item->groups[i]->sketch);
        if (!description->precision || own.precision < description->precision)
            description->precision = own.precision;
        description->tag = tag_unite(description->tag, own.tag);
    }
}

/* Returns the name with links followed, for free(), or NULL. */
static char *resolve(const char *name, struct error *error)
{
    char *path = path_resolve(name);
    if (!path)
        error_system(error, name, "open");
    return path;
}

/* Locking a folder needs the right to read it. */
static bool check_writable(const char *folder, const char *name, struct error *error)
{
    return faccessat(AT_FDCWD, folder, R_OK | W_OK | X_OK, AT_EACCESS) == 0 ||
           error_system(error, name, "write in its folder");
}

bool save_examine_file(const char *name, struct old_content *old, struct error *error)
{
    char *path = resolve(name, error);
    if (!path)
        return false;
    char *folder = path_folder(path);
    const bool usable =
        old_content_check(old, path, name, error) && check_writable(folder, name, error);
    free(folder);
    free(path);
    return usable;
}

bool save_check_file(const char *name, const struct join_rule *rule, const struct tag *tag,
                     struct joined *joined, struct error *error)
{
    struct old_content old = {0};
    const bool usable =
        save_examine_file(name, &old, error) &&
        join_check(rule, &old, name, (struct sketch_description){.tag = tag}, joined, error);
    old_content_free(&old);
    return usable;
}

bool save_check_slotted(const char *slotted, struct error *error)
{
    const char *slot = slotted + slotted_name_folder_size(slotted);
    struct buffer fixed = {0};
    buffer_append(&fixed, (struct text){(const uint8_t *)slotted, (size_t)(slot - slotted)});
    char *folder = path_folder(buffer_string(&fixed));
    buffer_free(&fixed);

    /* Keys that name folders may find them made already. */
    bool will_change = !strchr(slot, '/');
    struct stat status;
    bool exists;
    while (!(exists = stat(folder, &status) == 0) && errno == ENOENT && strcmp(folder, ".") != 0) {
        char *parent = path_folder(folder);
        free(folder);
        folder = parent;
        will_change = true;
    }
    if (exists && !S_ISDIR(status.st_mode)) {
        exists = false;
        errno = ENOTDIR;
    }
    const bool usable = exists ? !will_change || check_writable(folder, slotted, error)
                               : error_system(error, slotted, "write in its folder");
    free(folder);
    return usable;
}

static bool validate_item(const struct save *save, const struct save_item *item, const char *path,
                          struct old_content *old, struct error *error)
{
    struct joined joined;
    struct sketch_description incoming = {0};
    save_item_describe(item, &incoming);
    return old_content_check(old, path, item->name, error) &&
           join_check(&save->rule, old, item->name, incoming, &joined, error);
}

static bool is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

struct validation {
    const struct save *save;
    const struct save_item *items;
    char **paths; /* of each item that is valid */
};

/* An item that fails or is passed over here is validated in its turn, which tells any error. */
static void validate_ahead(void *context, struct slice slice)
{
    const struct validation *validation = context;
    struct old_content old = {0};
    struct error ignored;
    for (size_t i = slice.start; i < slice.end; i++) {
        const struct save_item *item = &validation->items[i];
        char *path = resolve(item->name, &ignored);
        if (path && save_suits_thread(validation->save, AT_FDCWD, path) &&
            validate_item(validation->save, item, path, &old, &ignored))
            validation->paths[i] = path;
        else
            free(path);
    }
    old_content_free(&old);
}

/* Returns how many targets it made. Each file is validated under its lock too, which is enough for
   a lone file that exists: no other is replaced before it, and no folder is made for it. */
static size_t validate_targets(struct save *save, struct target *targets, struct save_item *items,
                               size_t count, struct error *error)
{
    struct old_content old = {0};
    struct error failure;
    size_t valid = 0;
    char **ahead = memory_zeroed(count, sizeof *ahead);
    if (save->thread_count > 1)
        slices_run(validate_ahead, &(struct validation){save, items, ahead}, count,
                   save->thread_count);
    size_t taken = 0;
    while (taken < count) {
        struct save_item *item = &items[taken];
        const bool is_valid = ahead[taken] != NULL;
        char *path = is_valid ? ahead[taken] : resolve(item->name, &failure);
        taken++;
        if (path && (is_valid || (count == 1 && is_regular(path)) ||
                     validate_item(save, item, path, &old, &failure))) {
            targets[valid++] = (struct target){.item = item, .path = path, .base = path_base(path)};
            continue;
        }
        free(path);
        if (!locked_pass_note_failure(save, &failure, error))
            break;
    }
    while (taken < count)
        free(ahead[taken++]);
    free(ahead);
    old_content_free(&old);
    return valid;
}

static size_t count_folders(const struct target *targets, size_t count)
{
    size_t folders = 1;
    for (size_t i = 1; i < count; i++)
        folders += !text_equal(path_folder_spelling(targets[i - 1].path),
                               path_folder_spelling(targets[i].path));
    return folders;
}

static bool find_folder(const struct save *save, struct target *target,
                        struct folder_syncer *syncer, struct error *error)
{
    char *folder = path_folder(target->path);
    struct stat status;
    const bool found =
        stat(folder, &status) == 0 || (errno == ENOENT && save->make_folders &&
                                       folder_make(folder, syncer) && stat(folder, &status) == 0);
    if (found) {
        target->device = status.st_dev;
        target->inode = status.st_ino;
    } else {
        error_system(error, target->item->name,
                     save->make_folders ? "make its folder" : "open its folder");
    }
    free(folder);
    return found;
}

static bool may_go_on(const struct save *save)
{
    return !save->has_failed || save->keep_going;
}

/* Moves the targets that have a folder to the front, and returns how many they are. */
static size_t find_folders(struct save *save, struct target *targets, size_t count,
                           struct folder_syncer *syncer, struct error *error)
{
    struct error failure;
    size_t found = 0;
    for (size_t i = 0; i < count && may_go_on(save); i++) {
        struct target target = targets[i];
        if (found && text_equal(path_folder_spelling(target.path),
                                path_folder_spelling(targets[found - 1].path))) {
            target.device = targets[found - 1].device;
            target.inode = targets[found - 1].inode;
        } else if (!find_folder(save, &target, syncer, &failure)) {
            locked_pass_note_failure(save, &failure, error);
            continue;
        }
        targets[i] = targets[found];
        targets[found++] = target;
    }
    return found;
}

static void save_targets(struct save *save, struct target *targets, size_t count,
                         struct error *error)
{
    struct folder_syncer syncer = {.in_bulk = folder_prefers_bulk(count_folders(targets, count))};
    const size_t found = find_folders(save, targets, count, &syncer, error);
    if (may_go_on(save))
        locked_pass_save_all(save, targets, found, &syncer, error);
    if (!folder_finish_syncs(&syncer)) {
        struct error failure;
        folder_refuse_unsynced(targets[count - 1].item->name, &failure);
        locked_pass_note_failure(save, &failure, error);
    }
    for (size_t i = 0; i < found; i++)
        targets[i].item->is_saved = targets[i].state == TARGET_DONE && !syncer.has_failed;
}

bool save_files(struct save *save, struct save_item *items, size_t count, struct error *error)
{
    struct target *targets = memory_zeroed(count, sizeof *targets);
    save->thread_count = count_threads(save, items, count);
    const size_t valid = validate_targets(save, targets, items, count, error);
    if (may_go_on(save))
        save_targets(save, targets, valid, error);
    for (size_t i = 0; i < valid; i++)
        free(targets[i].path);
    free(targets);
    return !save->has_failed;
}
