/* The part of a save that happens under one folder's lock. */
#ifndef PFCLI_STORE_BATCH_H
#define PFCLI_STORE_BATCH_H

#include "store/folder.h"
#include "store/save.h"

enum target_state {
    TARGET_WAITING,
    TARGET_DRAFTED,
    TARGET_DONE,
};

struct target {
    const struct save_item *item;
    char *path;       /* the item's name, with links followed */
    const char *base; /* within path */
    dev_t device;     /* of its folder */
    ino_t inode;
    enum target_state state;
};

/* The targets share a folder, and those with equal bases are neighbours. */
bool batch_save(struct save *save, struct target *targets, size_t count,
                struct folder_syncer *syncer, struct error *error);

#endif
