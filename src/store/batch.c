#include <config.h>

#include "store/batch.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "codec/stream.h"
#include "store/draft.h"
#include "store/path.h"
#include "store/stored.h"

struct batch {
    struct save *save;
    struct target *targets;
    struct target *end;
    int folder;
    bool in_bulk; /* one sync serves all drafts */
    bool replace;
    size_t drafted;
    size_t postponed;
    struct stored stored;
    struct buffer content;
};

static bool clear_debris(const struct batch *batch, struct error *error)
{
    for (const struct target *target = batch->targets; target < batch->end; target++)
        if (!draft_discard(batch->folder, target->base))
            return error_system(error, target->item->name, "remove a stale temporary file");
    return true;
}

/* Leaves the next content of the file, which all these targets name, in batch->content. */
static bool compose(struct batch *batch, const struct target *first, const struct target *end,
                    struct error *error)
{
    const struct save *save = batch->save;
    struct stored *stored = &batch->stored;
    if (!stored_load(stored, batch->folder, first->base, first->item->name, error))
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

    if (draft_write(batch->folder, target->base, content, stored->exists ? &stored->status : NULL,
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
        while (end < batch->end && strcmp(end->base, first->base) == 0)
            end++;
        if (first->state == TARGET_WAITING &&
            !(compose(batch, first, end, error) && write_draft(batch, first, error)))
            return false;
    }
    return !batch->in_bulk || batch->drafted == 0 || folder_sync_file_system(batch->folder) ||
           error_system(error, batch->targets->item->name, "write");
}

static bool commit_drafts(struct batch *batch, struct error *error)
{
    for (struct target *target = batch->targets; target < batch->end; target++) {
        if (target->state != TARGET_DRAFTED)
            continue;
        if (!draft_commit(batch->folder, target->base))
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
            draft_discard(batch->folder, target->base);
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

bool batch_save(struct save *save, struct target *targets, size_t count,
                struct folder_syncer *syncer, struct error *error)
{
    const char *name = targets->item->name;
    char *folder_path = path_folder(targets->path);
    struct batch batch = {
        .save = save,
        .targets = targets,
        .end = targets + count,
        .folder = folder_lock(folder_path, name, error),
        .in_bulk = folder_prefers_bulk(count),
        .replace = save->replace,
    };
    free(folder_path);
    if (batch.folder < 0)
        return false;
    /* The folder is synced even if nothing changed: the last writer may have died just before. */
    const bool saved = save_locked(&batch, error) &&
                       (folder_sync(syncer, batch.folder) || folder_refuse_unsynced(name, error));
    close(batch.folder);
    stored_free(&batch.stored);
    buffer_free(&batch.content);
    return saved;
}
