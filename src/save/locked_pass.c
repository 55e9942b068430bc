#include <config.h>

#include "save/locked_pass.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "files/io.h"
#include "files/mount.h"
#include "save/claim.h"
#include "save/draft.h"
#include "save/next_content.h"

enum {
    /* These bound the time that other writers wait for a lock, and the space that drafts take. */
    PASS_FILES_MAX = 16384,
    PASS_FOLDERS_MAX = 256,

    /* A pass starts again this often after other writers have taken its folders over. */
    DEFEATS_MAX = 8,
};

struct pass {
    struct save *save;
    struct target *targets;
    struct target *end;
    bool in_bulk; /* one sync serves all drafts */
    bool is_claimed;
    bool lost_claim; /* to a writer that took this one for dead */
    struct claimant claimant;
    struct error *error;
    size_t drafted;
    size_t postponed; /* files that wait for the next round of drafts */
    struct next_content_maker maker;
};

/* Folders are compared by identity, since links give one folder many spellings. */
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

bool locked_pass_note_failure(struct save *save, const struct error *failure, struct error *error)
{
    if (!save->has_failed)
        *error = *failure;
    save->has_failed = true;
    return save->keep_going;
}

/* Gives up on one file. Returns whether the others go on. */
static bool fail_target(struct pass *pass, struct target *target, const struct error *failure)
{
    target->state = TARGET_FAILED;
    return locked_pass_note_failure(pass->save, failure, pass->error);
}

static bool is_first_in_folder(const struct pass *pass, const struct target *target)
{
    return target == pass->targets || target->folder != target[-1].folder;
}

static void renew_claims(struct pass *pass)
{
    if (!claim_is_renewal_due(&pass->claimant))
        return;
    for (const struct target *target = pass->targets; target < pass->end; target++)
        if (is_first_in_folder(pass, target))
            claim_renew(&pass->claimant, target->folder);
}

static struct draft draft_of(const struct pass *pass, const struct target *target)
{
    return (struct draft){target->folder, target->base, pass->claimant.token};
}

static bool write_draft(struct pass *pass, struct target *target, struct error *error)
{
    const struct next_content *next = next_content_make(&pass->maker, target, pass->end, error);
    if (!next)
        return false;
    const struct old_content *old = &next->old;
    const struct text content = buffer_text(&next->bytes);
    if (next_content_is_unchanged(next)) {
        target->state = TARGET_DONE;
        return true;
    }
    if (draft_write(draft_of(pass, target), content, old->exists ? &old->attributes : NULL,
                    !pass->in_bulk)) {
        target->state = TARGET_DRAFTED;
        pass->drafted++;
        pass->save->folded += next->joined.is_coarser_than_asked;
        return true;
    }
    /* The draft is one of ours: this file system takes two names, such as A and a, for one.
       The second is merged in once the first is in place. */
    if (errno == EEXIST && pass->drafted) {
        pass->postponed++;
        return true;
    }
    if (errno == ENOENT || errno == ESTALE)
        pass->lost_claim = true;
    return attributes_refuse_write(target->item->name, error);
}

/* Files that hold their sketches already need no claim, so a rerun writes nothing at all. Returns
   false at the first file that would change or cannot be read. */
static bool skip_unchanged(struct pass *pass)
{
    struct error ignored;
    for (struct target *first = pass->targets; first < pass->end; first++) {
        if (first->state != TARGET_WAITING)
            continue;
        const struct next_content *next =
            next_content_make(&pass->maker, first, pass->end, &ignored);
        if (!next || !next_content_is_unchanged(next))
            return false;
        first->state = TARGET_DONE;
    }
    return true;
}

static bool write_drafts(struct pass *pass, struct error *error)
{
    for (struct target *first = pass->targets; first < pass->end; first++) {
        if (first->state != TARGET_WAITING)
            continue;
        renew_claims(pass);
        if (!write_draft(pass, first, error) &&
            (pass->lost_claim || !fail_target(pass, first, error)))
            return false;
    }
    return !pass->in_bulk || pass->drafted == 0 || mount_sync(pass->targets->folder) ||
           error_system(error, pass->targets->item->name, "write");
}

/* Checks that no claim was taken over while the drafts were written. A writer that takes one over
   later finds the drafts and removes them, so their renaming fails. */
static bool confirm_claims(struct pass *pass, struct error *error)
{
    for (const struct target *target = pass->targets; target < pass->end; target++) {
        if (!is_first_in_folder(pass, target))
            continue;
        bool is_held;
        if (!claim_check(&pass->claimant, target->folder, &is_held))
            return error_system(error, target->item->name, "lock its folder");
        if (!is_held) {
            pass->lost_claim = true;
            return error_file(error, target->item->name, "other writers keep taking its folder");
        }
    }
    return true;
}

static bool commit_drafts(struct pass *pass, struct error *error)
{
    for (struct target *target = pass->targets; target < pass->end; target++) {
        if (target->state != TARGET_DRAFTED)
            continue;
        renew_claims(pass);
        if (draft_commit(draft_of(pass, target), pass->claimant.is_cached)) {
            target->state = TARGET_DONE;
            pass->save->changed++;
            continue;
        }
        pass->lost_claim = errno == ENOENT || errno == ESTALE;
        error_system(error, target->item->name, "replace");
        draft_discard(draft_of(pass, target));
        if (pass->lost_claim || !fail_target(pass, target, error))
            return false;
    }
    return true;
}

static void discard_drafts(const struct pass *pass)
{
    for (struct target *target = pass->targets; target < pass->end; target++) {
        if (target->state == TARGET_DRAFTED) {
            draft_discard(draft_of(pass, target));
            target->state = TARGET_WAITING;
        }
    }
}

static bool save_locked(struct pass *pass, struct error *error)
{
    assert(pass->is_claimed);
    do {
        pass->drafted = pass->postponed = 0;
        if (!write_drafts(pass, error) || !confirm_claims(pass, error) ||
            !commit_drafts(pass, error)) {
            discard_drafts(pass);
            return false;
        }
        next_content_start(&pass->maker, pass->claimant.is_cached, false);
    } while (pass->postponed);
    return true;
}

/* Takes in the next targets, which are in this folder. Names of one file stay together, or with
   `replace` the last would undo the others. */
static void take_folder(struct pass *pass, int folder, const struct target *limit)
{
    struct target *next = pass->end;
    do
        next++->folder = folder;
    while (next < limit && compare_folders(next - 1, next) == 0 &&
           (next - pass->targets < PASS_FILES_MAX || compare_targets(next - 1, next) == 0));
    pass->end = next;
}

/* Lets the files of many small folders share a sync. Since no lock is waited for while another is
   held, writers cannot deadlock. */
static void take_free_folders(struct pass *pass, const struct target *limit)
{
    const size_t most = min_size(io_spare_descriptors(), PASS_FOLDERS_MAX);
    for (size_t held = 1; held < most && pass->end < limit; held++) {
        if (pass->end->device != pass->targets->device ||
            pass->end - pass->targets >= PASS_FILES_MAX)
            return;
        const int folder = folder_try_lock(pass->end->path);
        if (folder < 0)
            return;
        if (!claim_extend(&pass->claimant, pass->targets->folder, folder)) {
            close(folder);
            return;
        }
        take_folder(pass, folder, limit);
    }
}

static bool release_claim(struct pass *pass, const struct target *first)
{
    const struct target *next = first;
    while (next < pass->end && next->folder == first->folder)
        next++;
    return claim_release(&pass->claimant, first->folder, next < pass->end ? next->folder : -1);
}

/* Folders are synced even if nothing changed: the last writer may have died just before. */
static bool release_folders(struct pass *pass, bool saved, struct folder_syncer *syncer,
                            struct error *error)
{
    for (const struct target *target = pass->targets; target < pass->end; target++) {
        if (!is_first_in_folder(pass, target))
            continue;
        if (pass->is_claimed && !release_claim(pass, target) && saved)
            saved = error_file(error, target->item->name, "saved, but cannot unlock its folder: %s",
                               strerror(errno));
        if (saved && !folder_sync(syncer, target->folder))
            saved = folder_refuse_unsynced(target->item->name, error);
        close(target->folder);
    }
    return saved;
}

/* Leaves no draft or claim behind when the process ends for lack of memory. */
static void abandon_pass(void *context)
{
    /* Any second thread that runs out waits here for the end. */
    static pthread_mutex_t once = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&once);
    struct pass *pass = context;
    discard_drafts(pass);
    for (const struct target *target = pass->targets; target < pass->end; target++)
        if (is_first_in_folder(pass, target))
            release_claim(pass, target);
}

static void set_cleanup(struct pass *pass, void (*cleanup)(void *context))
{
    pass->maker.cleanup = cleanup;
    pass->maker.cleanup_context = pass;
    memory_set_cleanup(cleanup, pass);
}

static bool run_pass(struct pass *pass, const struct target *limit, struct folder_syncer *syncer,
                     struct error *error)
{
    pass->end = pass->targets;
    pass->lost_claim = false;
    const struct target *first = pass->targets;
    const int folder = folder_lock(first->path, first->item->name, error);
    take_folder(pass, folder, limit);
    if (folder < 0)
        return false;
    claim_begin(&pass->claimant, folder, first->device);
    next_content_start(&pass->maker, pass->claimant.is_cached, pass->save->rule.replaces);
    /* An existing claim may be a killed writer's, so it is taken even if no file changes. */
    pass->is_claimed = !skip_unchanged(pass) || !claim_is_absent(&pass->claimant, folder);
    if (!pass->is_claimed)
        return release_folders(pass, true, syncer, error);
    if (!claim_take(&pass->claimant, folder, first->item->name, error))
        return io_close_after(folder, false);

    set_cleanup(pass, abandon_pass);
    const bool may_share_sync = folder_prefers_bulk((size_t)(limit - pass->targets)) &&
                                mount_can_sync(pass->targets->folder);
    if (may_share_sync)
        take_free_folders(pass, limit);
    pass->in_bulk = may_share_sync && folder_prefers_bulk((size_t)(pass->end - pass->targets));
    const bool saved = save_locked(pass, error);
    set_cleanup(pass, NULL);
    return release_folders(pass, saved, syncer, error);
}

/* Leaves each target of the pass done or failed. */
static void settle_targets(const struct pass *pass, bool saved)
{
    for (struct target *target = pass->targets; target < pass->end; target++) {
        if (!saved)
            target->state = TARGET_FAILED;
        else if (target->state == TARGET_DUPLICATE)
            target->state = target[-1].state;
        assert(target->state == TARGET_DONE || target->state == TARGET_FAILED);
    }
}

void locked_pass_save_all(struct save *save, struct target *targets, size_t count,
                          struct folder_syncer *syncer, struct error *error)
{
    qsort(targets, count, sizeof *targets, compare_targets);
    for (size_t i = 1; i < count; i++)
        if (compare_targets(&targets[i - 1], &targets[i]) == 0)
            targets[i].state = TARGET_DUPLICATE;
    struct pass pass = {.save = save,
                        .targets = targets,
                        .claimant.before_change = save->before_commit,
                        .error = error,
                        .maker.save = save};
    struct error failure;
    while (pass.targets < targets + count) {
        const bool saved = run_pass(&pass, targets + count, syncer, &failure);
        if (pass.lost_claim && ++pass.claimant.defeats <= DEFEATS_MAX)
            continue;
        settle_targets(&pass, saved);
        if (!saved && !locked_pass_note_failure(save, &failure, error))
            break;
        pass.targets = pass.end;
        pass.claimant.defeats = 0;
    }
    next_content_free(&pass.maker);
}
