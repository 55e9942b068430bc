/* The folders that sketches are saved in: making, locking and syncing them. */
#ifndef PFCLI_SAVE_FOLDER_H
#define PFCLI_SAVE_FOLDER_H

#include <stddef.h>
#include <sys/types.h>

#include "base/error.h"

/* Syncs folders one by one or, for many, each file system once. All zero does the former. */
struct folder_syncer {
    bool in_bulk;
    bool pending;
    bool has_failed; /* a sync that had been put off */
    int descriptor;  /* of a folder on the file system that is pending */
    dev_t device;
};

/* Whether that many files or folders are best synced along with their whole file system. */
bool folder_prefers_bulk(size_t count);

/* These three fail with errno set. */

bool folder_sync(struct folder_syncer *syncer, int folder);
bool folder_finish_syncs(struct folder_syncer *syncer);

/* As `mkdir -p`, and syncs what it changes. */
bool folder_make(const char *path, struct folder_syncer *syncer);

/* Calls `visit` with each name in the folder. It fails with errno set, and then so does this. */
bool folder_visit(int folder, bool (*visit)(int folder, const char *name));

/* Explains a sync that failed after the file `name` was replaced. Returns false. */
bool folder_refuse_unsynced(const char *name, struct error *error);

/* All zero before the first pause. */
struct folder_wait {
    double deadline;
    long nanoseconds;
};

/* Sleeps between two tries at a lock, or fails about the file `name` if the wait is too long. */
bool folder_pause(struct folder_wait *wait, const char *name, struct error *error);

/* Opens the folder that holds `path` and waits for its lock, which closing releases. Returns -1 on
   failure, with an error about the file `name`. */
int folder_lock(const char *path, const char *name, struct error *error);

/* The same with no waiting and no error. */
int folder_try_lock(const char *path);

#endif
