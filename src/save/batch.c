#include <config.h>

#include "save/batch.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "codec/stream.h"
#include "files/io.h"
#include "files/mount.h"
#include "save/claim.h"
#include "save/draft.h"
#include "save/old_content.h"

/* These bound the time that other writers wait for a lock, and the space that drafts take. */
enum {
    BATCH_FILES_MAX = 16384,
    BATCH_FOLDERS_MAX = 256,
};

/* A batch starts again this often after other writers have taken its folders over. */
enum {
    DEFEATS_MAX = 8
};

struct batch {
    struct save *save;
    struct target *targets;
    struct target *end;
    bool in_bulk; /* one sync serves all drafts */
    bool replace;
    bool is_claimed;
    bool was_ousted; /* by a writer that took this one for dead */
    struct claimant claimant;
    struct error *error;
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

bool batch_note_failure(struct save *save, const struct error *failure, struct error *error)
{
    if (!save->has_failed)
        *error = *failure;
    save->has_failed = true;
    return save->keep_going;
}

/* Gives up on one file. Returns whether the others go on. */
static bool fail_target(struct batch *batch, struct target *target, const struct error *failure)
{
    target->state = TARGET_FAILED;
    return batch_note_failure(batch->save, failure, batch->error);
}

static bool opens_folder(const struct batch *batch, const struct target *target)
{
    return target == batch->targets || target->folder != target[-1].folder;
}

static void show_progress(struct batch *batch)
{
    if (!claim_is_renewal_due(&batch->claimant))
        return;
    for (const struct target *target = batch->targets; target < batch->end; target++)
        if (opens_folder(batch, target))
            claim_renew(&batch->claimant, target->folder);
}

static bool clear_debris(const struct target *target, struct error *error)
{
    return draft_discard_legacy(target->folder, target->base) ||
           error_system(error, target->item->name, "remove a stale temporary file");
}

/* Leaves the next content of the file, which all these targets name, in batch->content. */
static bool compose(struct batch *batch, const struct target *first, const struct target *end,
                    struct error *error)
{
    const struct save *save = batch->save;
    struct stored *stored = &batch->stored;
    if (!stored_load(stored, first->folder, batch->claimant.is_cached, first->base,
                     first->item->name, error))
        return false;
    if (batch->replace)
        sketch_free(&stored->sketch);
    for (const struct target *target = first; target < end; target++)
        if (!sketch_merge(&stored->sketch, target->item->sketch, error))
            return error_file(error, target->item->name, "%s", error->message);
    if (save->total && !sketch_merge(save->total, &stored->sketch, error))
        return error_file(error, first->item->name, "%s", error->message);
    batch->content.size = 0;
    stream_append_bare(&batch->content, save->format ? save->format : stored->format,
                       &stored->sketch);
    return true;
}

static bool is_unchanged(const struct batch *batch)
{
    return text_equal(buffer_text(&batch->content), buffer_text(&batch->stored.bytes));
}

static struct draft draft_of(const struct batch *batch, const struct target *target)
{
    return (struct draft){target->folder, target->base, batch->claimant.token};
}

static bool write_draft(struct batch *batch, struct target *target, struct error *error)
{
    const struct stored *stored = &batch->stored;
    const struct text content = buffer_text(&batch->content);
    if (is_unchanged(batch)) {
        target->state = TARGET_DONE;
        return true;
    }
    if (draft_write(draft_of(batch, target), content, stored->exists ? &stored->attributes : NULL,
                    !batch->in_bulk)) {
        target->state = TARGET_DRAFTED;
        batch->drafted++;
        return true;
    }
    /* The draft is one of ours: this file system takes two names, such as A and a, for one.
       The second is merged in once the first is in place. */
    if (errno == EEXIST && batch->drafted) {
        batch->postponed++;
        return true;
    }
    if (errno == ENOENT || errno == ESTALE)
        batch->was_ousted = true;
    return error_system(error, target->item->name, "write");
}

/* Returns the end of the targets that name the same file as `first`. */
static struct target *gather_twins(const struct batch *batch, struct target *first)
{
    struct target *end = first + 1;
    while (end < batch->end && compare_targets(end, first) == 0)
        end++->state = TARGET_TWIN;
    return end;
}

/* Files that hold their sketches already need no claim, so a rerun writes nothing at all. Stops at
   the first doubt, and returns whether there was none. */
static bool skip_unchanged(struct batch *batch)
{
    struct error ignored;
    for (struct target *first = batch->targets, *end; first < batch->end; first = end) {
        end = gather_twins(batch, first);
        if (first->state != TARGET_WAITING)
            continue;
        if (!compose(batch, first, end, &ignored) || !is_unchanged(batch) ||
            !clear_debris(first, &ignored))
            return false;
        first->state = TARGET_DONE;
    }
    return true;
}

static bool write_drafts(struct batch *batch, struct error *error)
{
    for (struct target *first = batch->targets, *end; first < batch->end; first = end) {
        end = gather_twins(batch, first);
        if (first->state != TARGET_WAITING)
            continue;
        show_progress(batch);
        if (!(clear_debris(first, error) && compose(batch, first, end, error) &&
              write_draft(batch, first, error)) &&
            (batch->was_ousted || !fail_target(batch, first, error)))
            return false;
    }
    return !batch->in_bulk || batch->drafted == 0 || mount_sync(batch->targets->folder) ||
           error_system(error, batch->targets->item->name, "write");
}

/* From here on, whoever takes a claim over finds the drafts and removes them. */
static bool confirm_claims(struct batch *batch, struct error *error)
{
    for (const struct target *target = batch->targets; target < batch->end; target++) {
        if (!opens_folder(batch, target))
            continue;
        bool is_held;
        if (!claim_check(&batch->claimant, target->folder, &is_held))
            return error_system(error, target->item->name, "lock its folder");
        if (!is_held) {
            batch->was_ousted = true;
            return error_file(error, target->item->name, "other writers keep taking its folder");
        }
    }
    return true;
}

static bool commit_drafts(struct batch *batch, struct error *error)
{
    for (struct target *target = batch->targets; target < batch->end; target++) {
        if (target->state != TARGET_DRAFTED)
            continue;
        show_progress(batch);
        if (draft_commit(draft_of(batch, target), batch->claimant.is_cached)) {
            target->state = TARGET_DONE;
            batch->save->changed++;
            continue;
        }
        batch->was_ousted = errno == ENOENT || errno == ESTALE;
        error_system(error, target->item->name, "replace");
        draft_discard(draft_of(batch, target));
        if (batch->was_ousted || !fail_target(batch, target, error))
            return false;
    }
    return true;
}

static void discard_drafts(const struct batch *batch)
{
    for (struct target *target = batch->targets; target < batch->end; target++) {
        if (target->state == TARGET_DRAFTED) {
            draft_discard(draft_of(batch, target));
            target->state = TARGET_WAITING;
        }
    }
}

static bool save_locked(struct batch *batch, struct error *error)
{
    do {
        batch->drafted = batch->postponed = 0;
        if (!write_drafts(batch, error) || !confirm_claims(batch, error) ||
            !commit_drafts(batch, error)) {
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
        if (!claim_extend(&batch->claimant, batch->targets->folder, folder)) {
            close(folder);
            return;
        }
        take_folder(batch, folder, limit);
    }
}

/* Folders are synced even if nothing changed: the last writer may have died just before. */
static bool release_folders(const struct batch *batch, bool saved, struct folder_syncer *syncer,
                            struct error *error)
{
    for (const struct target *target = batch->targets; target < batch->end; target++) {
        if (!opens_folder(batch, target))
            continue;
        if (batch->is_claimed && !claim_release(&batch->claimant, target->folder) && saved)
            saved = error_file(error, target->item->name, "saved, but cannot unlock its folder: %s",
                               strerror(errno));
        if (saved && !folder_sync(syncer, target->folder))
            saved = folder_refuse_unsynced(target->item->name, error);
        close(target->folder);
    }
    return saved;
}

static bool save_batch(struct batch *batch, const struct target *limit,
                       struct folder_syncer *syncer, struct error *error)
{
    batch->end = batch->targets;
    batch->was_ousted = false;
    batch->replace = batch->save->replace;
    const struct target *first = batch->targets;
    const int folder = folder_lock(first->path, first->item->name, error);
    take_folder(batch, folder, limit);
    if (folder < 0)
        return false;
    claim_begin(&batch->claimant, folder, first->device);
    /* A claim that is there may be a killed writer's, and then it is cleared away. */
    batch->is_claimed = !skip_unchanged(batch) || !claim_is_absent(&batch->claimant, folder);
    if (!batch->is_claimed)
        return release_folders(batch, true, syncer, error);
    if (!claim_take(&batch->claimant, folder, first->item->name, error))
        return io_close_after(folder, false);

    const bool may_share_sync = folder_prefers_bulk((size_t)(limit - batch->targets)) &&
                                mount_can_sync(batch->targets->folder);
    if (may_share_sync)
        take_free_folders(batch, limit);
    batch->in_bulk = may_share_sync && folder_prefers_bulk((size_t)(batch->end - batch->targets));
    return release_folders(batch, save_locked(batch, error), syncer, error);
}

/* Leaves each target of the batch done or failed. */
static void settle_targets(const struct batch *batch, bool saved)
{
    for (struct target *target = batch->targets; target < batch->end; target++) {
        if (!saved)
            target->state = TARGET_FAILED;
        else if (target->state == TARGET_TWIN)
            target->state = target[-1].state;
    }
}

void batch_save_all(struct save *save, struct target *targets, size_t count,
                    struct folder_syncer *syncer, struct error *error)
{
    qsort(targets, count, sizeof *targets, compare_targets);
    struct batch batch = {.save = save,
                          .targets = targets,
                          .claimant.before_change = save->before_commit,
                          .error = error};
    struct error failure;
    while (batch.targets < targets + count) {
        const bool saved = save_batch(&batch, targets + count, syncer, &failure);
        if (batch.was_ousted && ++batch.claimant.defeats <= DEFEATS_MAX)
            continue;
        settle_targets(&batch, saved);
        if (!saved && !batch_note_failure(save, &failure, error))
            break;
        batch.targets = batch.end;
        batch.claimant.defeats = 0;
    }
    stored_free(&batch.stored);
    buffer_free(&batch.content);
}
