/* The part of a save that happens under the locks of folders. A pass locks one or more folders,
   writes a draft for each file that changes, renames the drafts, and syncs and unlocks the folders.
   A large save takes several passes. */
#ifndef PFCLI_SAVE_LOCKED_PASS_H
#define PFCLI_SAVE_LOCKED_PASS_H

#include "save/folder.h"
#include "save/save.h"

enum target_state {
    TARGET_WAITING,
    TARGET_DUPLICATE, /* names the same file as the target before it */
    TARGET_DRAFTED,
    TARGET_DONE,
    TARGET_FAILED,
};

struct target {
    struct save_item *item;
    char *path;       /* the item's name, with links followed */
    const char *base; /* within path */
    dev_t device;     /* of its folder */
    ino_t inode;
    int folder; /* open while it is locked */
    enum target_state state;
};

/* Notes a failure, and keeps the first in `error`. Returns whether the save goes on. */
bool locked_pass_note_failure(struct save *save, const struct error *failure, struct error *error);

/* Sorts the targets, whose folders must exist, and saves them in as many passes as it takes.
   Failures go to locked_pass_note_failure(). */
void locked_pass_save_all(struct save *save, struct target *targets, size_t count,
                          struct folder_syncer *syncer, struct error *error);

#endif
