/* Keeps apart the writers that reach a folder through different mounts, which flock() does not.

   A writer that holds the folder's flock creates the file .pfcli-lock there, and removes it when it
   is done. A claim that is not renewed is taken over, so none outlasts a killed writer for long.
   That is safe also if the holder was merely slow: the holder checks its claim between writing its
   drafts and renaming them, and its successor removes all drafts before it reads any sketch.

   A slow holder must not remove its successor's claim either, and no call removes a file only if it
   is a given one. So the holder makes a bin, the folder .pfcli-lock~ID, checks its claim, and then
   renames the claim into the bin. A successor removes all bins, after which that rename fails. */
#ifndef PFCLI_SAVE_CLAIM_H
#define PFCLI_SAVE_CLAIM_H

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

/* One writer's side of its claims on the folders of one mount. */
struct claimant {
    void (*before_change)(void); /* called once, if set, before the first claim is written */
    unsigned defeats;            /* claims lost in a row; each makes it wait longer for others */

    /* claim_begin() sets the rest. */
    uint64_t mount;   /* equal for writers that share their flocks */
    uint64_t token;   /* unique */
    bool is_cached;   /* as mount_is_cached() says */
    bool is_personal; /* the claim's name ends in the uid, since another user's is in the way */
    bool has_bin;     /* in the folder that is released next */
    double renewed;
};

void claim_begin(struct claimant *claimant, int folder, dev_t device);

/* Whether the folder has neither a claim nor a bin that a killed writer could have left. */
bool claim_is_absent(const struct claimant *claimant, int folder);

/* Waits for the claim, or fails with an error about the file `name`. */
bool claim_take(struct claimant *claimant, int folder, const char *name, struct error *error);

/* Claims a further folder on the mount of the `claimed` one, if that needs no waiting. */
bool claim_extend(const struct claimant *claimant, int claimed, int folder);

/* When this says yes, each claim is to be renewed. */
bool claim_is_renewal_due(struct claimant *claimant);
void claim_renew(const struct claimant *claimant, int folder);

/* These two fail with errno set. A claim that was taken over is no failure. */

bool claim_check(const struct claimant *claimant, int folder, bool *is_held);

/* `next` is the claimed folder that is released next, or -1. The bin may move on to it. */
bool claim_release(struct claimant *claimant, int folder, int next);

#endif
