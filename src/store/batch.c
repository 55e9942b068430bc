#include <config.h>

#include "store/batch.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "codec/stream.h"
#include "store/draft.h"
#include "store/io.h"
#include "store/stored.h"

/* These bound the time that other writers wait for a lock, and the space that drafts take. */
enum {
    BATCH_FILES_MAX = 16384,
    BATCH_FOLDERS_MAX = 256,
};

struct batch {
    struct save *save;
    struct target *targets;
    struct target *end;
    bool in_bulk; /* one sync serves all drafts */
    bool replace;
    size_t drafted;
    size_t postponed;
    struct stored stored;
    struct buffer content;
};

/* By identity, since links give one folder many spellings. */
static int compare_folders(const struct target *a, const struct target *b)
{
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static int compare_targets(const void *first, const void *second)
{
    const struct target *a = first;
    const struct target *b = second;
    const int order = compare_folders(a, b);
    return order ? order : strcmp(a->base, b->base);
}

static bool clear_debris(const struct batch *batch, struct error *error)
{
    for (const struct target *target = batch->targets; target < batch->end; target++)
        if (!draft_discard(target->folder, target->base))
            return error_system(error, target->item->name, "remove a stale temporary file");
    return true;
}

/* Leaves the next content of the file, which all these targets name, in batch->content. */
static bool compose(struct batch *batch, const struct target *first, const struct target *end,
                    struct error *error)
{
    const struct save *save = batch->save;
    struct stored *stored = &batch->stored;
    if (!stored_load(stored, first->folder, first->base, first->item->name, error))
        return false;
    if (batch->replace)
        sketch_free(&stored->sketch);
    for (const struct target *target = first; target < end; target++)
        sketch_merge(&stored->sketch, target->item->sketch);
    if (save->total)
        sketch_merge(save->total, &stored->sketch);
    batch->content.size = 0;
    stream_append_bare(&batch->content, save->format ? save->format : stored->format,
                       &stored->sketch);
    return true;
}

static bool write_draft(struct batch *batch, struct target *target, struct error *error)
{
    const struct stored *stored = &batch->stored;
    const struct text content = buffer_text(&batch->content);
    if (text_equal(content, buffer_text(&stored->bytes))) {
        target->state = TARGET_DONE;
        return true;
    }
    if (batch->save->before_commit)
        batch->save->before_commit();
    batch->save->before_commit = NULL;

    if (draft_write(target->folder, target->base, content, stored->exists ? &stored->status : NULL,
                    !batch->in_bulk)) {
        target->state = TARGET_DRAFTED;
        batch->drafted++;
        return true;
    }
    /* Debris is gone, so the draft is one of ours: this file system takes two names, such as A and
       a, for one. The second is merged in once the first is in place. */
    if (errno == EEXIST && batch->drafted) {
        batch->postponed++;
        return true;
    }
    return error_system(error, target->item->name, "write");
}

static bool write_drafts(struct batch *batch, struct error *error)
{
    for (struct target *first = batch->targets, *end = first; first < batch->end; first = end) {
        while (end < batch->end && compare_targets(end, first) == 0)
            end++;
        if (first->state == TARGET_WAITING &&
            !(compose(batch, first, end, error) && write_draft(batch, first, error)))
            return false;
    }
    return !batch->in_bulk || batch->drafted == 0 ||
           folder_sync_file_system(batch->targets->folder) ||
           error_system(error, batch->targets->item->name, "write");
}

static bool commit_drafts(struct batch *batch, struct error *error)
{
    for (struct target *target = batch->targets; target < batch->end; target++) {
        if (target->state != TARGET_DRAFTED)
            continue;
        if (!draft_commit(target->folder, target->base))
            return error_system(error, target->item->name, "replace");
        target->state = TARGET_DONE;
        batch->save->changed++;
    }
    return true;
}

static void discard_drafts(const struct batch *batch)
{
    for (const struct target *target = batch->targets; target < batch->end; target++)
        if (target->state == TARGET_DRAFTED)
            draft_discard(target->folder, target->base);
}

static bool save_locked(struct batch *batch, struct error *error)
{
    if (!clear_debris(batch, error))
        return false;
    do {
        batch->drafted = batch->postponed = 0;
        if (!write_drafts(batch, error) || !commit_drafts(batch, error)) {
            discard_drafts(batch);
            return false;
        }
        batch->replace = false;
    } while (batch->postponed);
    return true;
}

/* Takes in the next targets, which are in this folder. Names of one file stay together, or with
   `replace` the last would undo the others. */
static void take_folder(struct batch *batch, int folder, const struct target *limit)
{
    struct target *next = batch->end;
    do
        next++->folder = folder;
    while (next < limit && compare_folders(next - 1, next) == 0 &&
           (next - batch->targets < BATCH_FILES_MAX || compare_targets(next - 1, next) == 0));
    batch->end = next;
}

/* Lets the files of many small folders share a sync. Since no lock is waited for while another is
   held, writers cannot deadlock. */
static void take_free_folders(struct batch *batch, const struct target *limit)
{
    const size_t most = min_size(io_spare_descriptors(), BATCH_FOLDERS_MAX);
    for (size_t held = 1; held < most && batch->end < limit; held++) {
        if (batch->end->device != batch->targets->device ||
            batch->end - batch->targets >= BATCH_FILES_MAX)
            return;
        const int folder = folder_try_lock(batch->end->path);
        if (folder < 0)
            return;
        take_folder(batch, folder, limit);
    }
}

/* Folders are synced even if nothing changed: the last writer may have died just before. */
static bool release_folders(const struct batch *batch, bool saved, struct folder_syncer *syncer,
                            struct error *error)
{
    for (const struct target *target = batch->targets; target < batch->end; target++) {
        if (target > batch->targets && target->folder == target[-1].folder)
            continue;
        if (saved && !folder_sync(syncer, target->folder))
            saved = folder_refuse_unsynced(target->item->name, error);
        close(target->folder);
    }
    return saved;
}

static bool save_batch(struct batch *batch, const struct target *limit,
                       struct folder_syncer *syncer, struct error *error)
{
    const int folder = folder_lock(batch->targets->path, batch->targets->item->name, error);
    if (folder < 0)
        return false;
    take_folder(batch, folder, limit);
    if (folder_prefers_bulk((size_t)(limit - batch->targets)))
        take_free_folders(batch, limit);
    batch->in_bulk = folder_prefers_bulk((size_t)(batch->end - batch->targets));
    batch->replace = batch->save->replace;
    return release_folders(batch, save_locked(batch, error), syncer, error);
}

bool batch_save_all(struct save *save, struct target *targets, size_t count,
                    struct folder_syncer *syncer, struct error *error)
{
    qsort(targets, count, sizeof *targets, compare_targets);
    struct batch batch = {.save = save, .targets = targets, .end = targets};
    bool saved = true;
    for (; saved && batch.end < targets + count; batch.targets = batch.end)
        saved = save_batch(&batch, targets + count, syncer, error);
    stored_free(&batch.stored);
    buffer_free(&batch.content);
    return saved;
}
