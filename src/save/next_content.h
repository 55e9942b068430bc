/* What a locked file is to hold: its old content, merged with all that its targets bring. Threads
   merge large files ahead of their turn. */
#ifndef PFCLI_SAVE_NEXT_CONTENT_H
#define PFCLI_SAVE_NEXT_CONTENT_H

#include "save/locked_pass.h"
#include "save/old_content.h"

struct next_content {
    const struct target *target; /* NULL if it holds nothing of use */
    struct old_content old;
    struct joined joined;
    struct buffer bytes;
};

static inline bool next_content_is_unchanged(const struct next_content *next)
{
    return text_equal(buffer_text(&next->bytes), buffer_text(&next->old.bytes));
}

/* Set `save`, zero the rest, and call next_content_start(). */
struct next_content_maker {
    const struct save *save;
    bool is_cached;
    bool replaces;

    /* For memory_set_cleanup() in each thread. Several may call it at once. */
    void (*cleanup)(void *context);
    void *cleanup_context;

    struct next_content *contents; /* one for each of the save's threads */
};

/* Forgets what has been merged. `is_cached` is what mount_is_cached() says of the folders. */
void next_content_start(struct next_content_maker *maker, bool is_cached, bool replaces);

/* Returns the content for a waiting target and its duplicates, which lasts until the next call, or
   NULL after an error. The folders of all targets before `limit` must be locked. */
const struct next_content *next_content_make(struct next_content_maker *maker,
                                             const struct target *target,
                                             const struct target *limit, struct error *error);

void next_content_free(struct next_content_maker *maker);

#endif
