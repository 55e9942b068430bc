/* A file's next content, written beside it as .~TOKEN.NAME.pfcli-new and then renamed over it. No
   two writers share a token, so removing a draft stops its writer and nobody else. Functions fail
   with errno set. */
#ifndef PFCLI_SAVE_DRAFT_H
#define PFCLI_SAVE_DRAFT_H

#include "save/attributes.h"

struct draft {
    int folder;
    const char *base; /* the name of the file to replace */
    uint64_t token;
};

/* Takes the attributes of the `original`, if there is one. Fails with EEXIST if there is a draft
   already; any other failure leaves none. */
bool draft_write(struct draft draft, struct text content, const struct attributes *original,
                 bool sync);

/* `is_cached` is what mount_is_cached() says of the folder. */
bool draft_commit(struct draft draft, bool is_cached);

/* These two succeed also if there is no draft. */

bool draft_discard(struct draft draft);

/* Reads the folder, and removes the drafts of every writer. */
bool draft_discard_all(int folder);

#endif
